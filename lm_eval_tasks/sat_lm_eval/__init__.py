"""inspect-sat's tasks for lm-evaluation-harness."""
