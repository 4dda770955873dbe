"""The scorer of every task, and its metrics."""

from inspect_ai.scorer import (
    Metric,
    SampleScore,
    Score,
    Scorer,
    Target,
    Value,
    accuracy,
    metric,
    scorer,
    stderr,
)
from inspect_ai.solver import TaskState

_AT_THE_START = {"n50": float("nan")}
"""Inspect's display asks before the first score, and warns if the headline is not there."""


@metric(scores="unreduced")
def breakdown() -> Metric:
    """All metrics but accuracy. It sees every epoch, since reduction keeps one epoch's metadata."""

    def compute(scores: list[SampleScore]) -> Value:
        from inspect_sat.adapter.grade_sample import summary

        return summary(scores) if scores else _AT_THE_START

    return compute


@metric(scores="unreduced")
def horizon_metrics() -> Metric:
    """All of `horizon`'s. It has no accuracy, which its search holds near a half."""

    def compute(scores: list[SampleScore]) -> Value:
        from inspect_sat.adapter.grade_sample import horizon_summary

        return horizon_summary(scores) if scores else _AT_THE_START

    return compute


@scorer(metrics=[accuracy(), stderr(cluster="cluster"), breakdown()])
def verdict() -> Scorer:
    """Grade a sample of any inspect-sat task from its metadata and messages."""
    from inspect_sat.adapter.grade_sample import grade_sample

    async def score(state: TaskState, target: Target) -> Score:
        return await grade_sample(state)

    return score
