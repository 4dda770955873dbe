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


@metric(scores="unreduced")
def breakdown() -> Metric:
    """All metrics but accuracy. It sees every epoch, since reduction keeps one epoch's metadata."""

    def compute(scores: list[SampleScore]) -> Value:
        from inspect_sat.adapter.grade_sample import summary

        return summary(scores) if scores else {}

    return compute


@metric(scores="unreduced")
def horizon_metrics() -> Metric:
    """All of `horizon`'s. It has no accuracy, which its search holds near a half."""

    def compute(scores: list[SampleScore]) -> Value:
        from inspect_sat.adapter.grade_sample import horizon_summary

        return horizon_summary(scores) if scores else {}

    return compute


@scorer(metrics=[accuracy(), stderr(cluster="cluster"), breakdown()])
def verdict() -> Scorer:
    """Grade a sample of any inspect-sat task from its metadata and messages."""
    from inspect_sat.adapter.grade_sample import grade_sample

    async def score(state: TaskState, target: Target) -> Score:
        return await grade_sample(state)

    return score
