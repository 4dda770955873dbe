"""Problems about formulas."""
