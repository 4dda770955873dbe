"""Whether a log that someone else ran can be published: all of it is made again and compared."""
