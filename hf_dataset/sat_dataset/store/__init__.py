"""Dataset folders: their format, and reading them from disk, the Hub or the cache."""
