"""Problems about number sequences."""
