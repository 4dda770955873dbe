"""Number sequences: making them from a program, and reading and grading a reply about one."""
