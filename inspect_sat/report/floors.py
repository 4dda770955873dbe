"""What the random and shortcut baselines score on a run's own rows."""

from collections.abc import Callable

from inspect_sat.report.records import Setting
from sat_dataset.baselines import answer
from sat_dataset.catalogue import find_task
from sat_dataset.row import Row
from sat_dataset.sat import modulo
from sat_dataset.sequences.relay import alice_prompt
from sat_dataset.sequences.relay_prompts import read_prompts

FLOORS = ("random", "shortcut")


class Floors:
    """The floors of one task on one set of rows. Each row is played once, however many ask."""

    def __init__(self, setting: Setting) -> None:
        # The floors of language=js are those of the stack language: the report runs no code.
        self._task = find_task(setting.task)
        self._is_current = self._task.version == setting.version
        self._rounds = _rounds(setting)
        self._prompt: Callable[[Row], str] = self._task.prompter()
        if setting.task == "sequence_explain":
            prompts = read_prompts(None)
            self._prompt = lambda row: alice_prompt(prompts, row)
        self.accuracies: dict[str, dict[str, float]] = {name: {} for name in FLOORS}

    @staticmethod
    def key(setting: Setting) -> tuple[object, ...]:
        """Settings with the same key have the same floors."""
        return setting.task, setting.version, setting.content_hash, _rounds(setting)

    def add(self, row: Row) -> None:
        """Rows of another version of the task have no floors, since its rules are gone."""
        if self._is_current and row["id"] not in self.accuracies[FLOORS[-1]]:
            prompt = self._prompt(row)
            for name in FLOORS:
                self.accuracies[name][row["id"]] = self._play(name, row, prompt)

    def _play(self, baseline: str, row: Row, prompt: str) -> float:
        reply = answer(baseline, prompt)
        for turn in range(1, self._rounds):
            if modulo.feedback(row, reply) is None:
                break
            reply = answer(baseline, prompt, turn)
        return float(self._task.grade(row, reply).outcome == "correct")


def _rounds(setting: Setting) -> int:
    """The baselines call no tool, so only the verifier gives them another turn."""
    return int(setting.option("rounds") or 1) if setting.option("helper") == "verifier" else 1
