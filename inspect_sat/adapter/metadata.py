"""A row as a sample's metadata, and back.

Inspect copies and walks a sample's metadata many times, one value at a time. So a formula's
clauses are kept as JSON text, which also reads better in `inspect view`.
"""

import json

from sat_dataset.row import Row


def as_metadata(row: Row) -> Row:
    if "clauses" not in row:
        return row
    return {**row, "clauses": json.dumps(row["clauses"])}


def as_row(metadata: Row) -> Row:
    if not isinstance(metadata.get("clauses"), str):
        return metadata
    return {**metadata, "clauses": json.loads(metadata["clauses"])}
