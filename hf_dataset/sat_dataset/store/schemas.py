"""The columns of each subset."""

import pyarrow as pa

_INTEGERS = pa.list_(pa.int32())
_LISTS = pa.list_(_INTEGERS)

FORMULAS = pa.schema(
    {
        "id": pa.string(),
        "n_vars": pa.int32(),
        "n_clauses": pa.int32(),
        "alpha": pa.float64(),
        "clauses": _LISTS,
        "satisfiable": pa.bool_(),
        "witness": _INTEGERS,
        "model_count": pa.int64(),
        "region": pa.string(),
        "items": pa.list_(pa.string()),
    }
)
SEQUENCES = pa.schema(
    {
        "id": pa.string(),
        "program": pa.string(),
        "difficulty": pa.int32(),
        "examples": _LISTS,
        "choices": _LISTS,
        "choice_programs": pa.list_(pa.string()),
        "answer": pa.int32(),
        "program_examples": _LISTS,
        "control_choices": _LISTS,
        "control_answer": pa.int32(),
    }
)
SCHEMAS = {
    "paper": FORMULAS,
    "twins": FORMULAS.append(pa.field("pair", pa.string())),
    "lineups": SEQUENCES,
    "quartets": SEQUENCES.append(pa.field("quartet", pa.string())),
}
