"""Making rules of a true size, and examples that leave no doubt about them."""
