"""The paper's figures against alpha."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from inspect_sat.report.charts import Chart, Panel, Point, Series
from inspect_sat.report.curves import against_alpha, hard_region
from inspect_sat.report.intervals import Measure, amount
from inspect_sat.report.names import grouped, setting_words
from inspect_sat.report.records import Run

ALPHA = "α (clauses per variable)"
_WINDOW = "The window moves over four values of α, and the bands are 95% intervals."
_GOALS = (
    {"3sat_decision": "decision", "3sat_search": "search"},
    {"sat_menu_decision": "decision", "sat_menu": "search"},
)
_FORMS = {
    "3sat_search": "CNF",
    "sat_menu": "menu",
    "sat_translate": "translate, then MiniSAT",
    "sat_modulo": "menu in a loop",
}
_LOOP = ("helper", "rounds")


def has_alpha(run: Run) -> bool:
    """Twins all lie at the threshold, where their alpha only reflects their size."""
    return run.setting.rows.x_axis == "alpha" and len({s.problem.alpha for s in run.samples}) > 1


def _chart(
    name: str, title: str, subtitle: str, caption: str, runs: Sequence[Run], panel: Panel
) -> Chart:
    problems = {s.problem.id: s.problem for run in runs for s in run.samples}.values()
    hard = hard_region((problem.alpha or 0, problem.region) for problem in problems)
    return Chart(
        name, title, subtitle, f"{caption} {_WINDOW}", "bands", ALPHA, [panel], "alpha", hard
    )


def accuracy(runs: Sequence[Run], styles: Mapping[str, int]) -> Iterator[Chart]:
    if runs := list(filter(has_alpha, runs)):
        series = [Series(r.name, styles[r.name], against_alpha(r.samples)) for r in runs]
        caption = "A dip in the hard region is the paper's main finding (its Figures 3 and 4)."
        yield _chart(
            "accuracy-alpha",
            "Accuracy against α",
            runs[0].title,
            caption,
            runs,
            Panel("Accuracy", series),
        )


def lengths(runs: Sequence[Run], styles: Mapping[str, int]) -> Iterator[Chart]:
    units: dict[str, Measure] = {"tokens": lambda s: s.tokens, "characters": lambda s: s.characters}
    left = list(filter(has_alpha, runs))
    for unit, measure in units.items():
        curves: dict[Run, list[Point]] = {
            run: points for run in left if (points := against_alpha(run.samples, measure, amount))
        }
        left = [run for run in left if run not in curves]
        if not curves:
            continue
        series = [Series(run.name, styles[run.name], points) for run, points in curves.items()]
        caption = "Does a model write more on harder formulas (the paper's Figures 5 and 12)?"
        if unit == "characters":
            caption += " These logs have no token counts, so this counts characters."
        yield _chart(
            f"{unit}-alpha",
            f"Generated {unit} against α",
            runs[0].title,
            caption,
            list(curves),
            Panel(f"Mean {unit} generated", series, is_share=False),
        )


def _compare(
    name: str, title: str, caption: str, runs: Sequence[Run], label: Callable[[Run], str]
) -> Iterator[Chart]:
    """One contestant's runs, if `label` tells at least two apart."""
    labels = [label(run) for run in runs]
    if len(set(labels)) < 2:
        return
    series = [
        Series(text if labels.count(text) == 1 else run.title, style, against_alpha(run.samples))
        for style, (run, text) in enumerate(zip(runs, labels, strict=True))
    ]
    words = [[run.setting.task, *setting_words(run.setting)] for run in runs]
    shared = [word for word in words[0] if all(word in other for other in words)]
    subtitle = ", ".join([runs[0].name, *shared])
    yield _chart(name, title, subtitle, caption, runs, Panel("Accuracy", series))


def _across_tasks(runs: Sequence[Run], tasks: Mapping[str, str]) -> list[list[Run]]:
    """Runs of these tasks, grouped by contestant, rows and prompt options."""

    def key(run: Run) -> object:
        options = tuple(pair for pair in run.setting.options if pair[0] not in _LOOP)
        return run.contestant, run.setting.content_hash, run.setting.shots, options

    chosen = [run for task in tasks for run in runs if run.setting.task == task]
    groups = grouped(chosen, key).values()
    return [group for group in groups if len({run.setting.task for run in group}) > 1]


def _task_label(tasks: Mapping[str, str]) -> Callable[[Run], str]:
    def label(run: Run) -> str:
        more = [run.setting.option("helper"), "log-likelihood" if run.setting.likelihood else None]
        notes = ", ".join(filter(None, [run.setting.task, *more]))
        return f"{tasks[run.setting.task]} ({notes})"

    return label


def comparisons(runs: Sequence[Run]) -> Iterator[Chart]:
    """Each contestant against itself in another setting."""
    runs = list(filter(has_alpha, runs))
    caption = "Saying yes or no, against giving the assignment (the paper's Figures 3 and 8)."
    for goals in _GOALS:
        for group in _across_tasks(runs, goals):
            title = "Decision against search"
            yield from _compare("decision-search", title, caption, group, _task_label(goals))
    caption = "With and without worked examples (the paper's Figure 9)."
    for group in grouped(runs, lambda r: (r.contestant, replace(r.setting, shots=0))).values():
        title = " against ".join(f"{run.setting.shots}-shot" for run in group)
        yield from _compare("shots", title, caption, group, lambda r: f"{r.setting.shots}-shot")
    caption = "The same formulas, posed in different forms (the paper's Figures 5 and 11)."
    for group in _across_tasks(runs, _FORMS):
        yield from _compare("forms", "Accuracy by form", caption, group, _task_label(_FORMS))
