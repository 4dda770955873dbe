"""The verbs of `inspect-sat`. Each imports what it needs, so that the others start fast."""
