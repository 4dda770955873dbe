"""Lists of tasks that follow the catalogue."""

from sat_dataset.catalogue import TASKS

FORMS = [name for name, task in TASKS.items() if "sat_suite" in task.suites]
"""The paper's tasks of one message."""
