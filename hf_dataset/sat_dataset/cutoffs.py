"""When so many replies were cut off that a score says more of the limit than of the model."""

TOLERATED = 0.05
INSPECT_FLAG = "--max-tokens N"
LM_EVAL_FLAG = "--gen_kwargs max_gen_toks=N"


def is_many(count: float, total: int) -> bool:
    return count > TOLERATED * total


def warning(count: int, total: int, limit: int | None, flag: str, are_known: bool = True) -> str:
    """lm-eval sees no stop reason, so its `count` is of replies without an answer."""
    what = "were cut off" if are_known else "have no answer, and may have been cut off"
    where = f"the limit of {limit:,} tokens" if limit else "a limit of the server or the sample"
    return (
        f"{count:,} of {total:,} replies {what} at {where}, so the score may understate the model. "
        f"Raise the limit with {flag}."
    )
