"""Users' files, from bytes to text."""
