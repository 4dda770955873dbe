"""The ceiling and the floors on sequences, in every role. They read only the prompt."""

import re
from collections.abc import Sequence
from itertools import pairwise

from sat_dataset.rng import Rng
from sat_dataset.sequences.prompts import LINEUP, PROGRAM
from sat_dataset.sequences.relay_prompts import DEFAULTS
from sat_dataset.sequences.rules import shipped
from sat_scorers import stack
from sat_scorers.sequences.read import LETTERS
from sat_scorers.sequences.terms import Terms, grow

_SEQUENCE = re.compile(r"^(\([A-D]\) )?(-?\d{1,3}(?: -?\d{1,3}){7})$", re.M)
_PATTERN = "Each term is the top of the stack after the program <<{}>> has run on the terms so far."
_IN_PATTERN = re.compile(r"<<([0-9a-f]{1,16}):")
_COMMON = ("+", "-", "swap -", "1 +", "2 +", "3 +", "1 -", "2 -", "3 -", "2 *")

# The stack machine, on fractions [numerator, denominator].
_JAVASCRIPT = """\
```js
function next(terms) {
  const words = %s, s = terms.map(t => [t, 1]), pop = () => s.pop() ?? [0, 1];
  for (let i = 0; i < words.length; i++) {
    const w = words[i];
    if (w < 4) s.push([w, 1]);
    else if (w < 9) {
      const [c, d] = pop(), [a, b] = pop(), x = a * d, y = c * b;
      s.push(w > 6 && !c ? [0, 1] :
        [[x + y, b * d], [x - y, b * d], [a * c, b * d], [x, y], [x %% y, b * d]][w - 4]);
    }
    else if (w == 9) s.push(s.at(-1) ?? [0, 1]);
    else if (w == 10) pop();
    else if (w == 11) s.push(pop(), pop());
    else if (w == 12) s.push(...s.splice(0, 1));
    else if (w == 13) s.unshift(...s.splice(-1));
    else if (w == 14) s.push([s.length, 1]);
    else if (++i < words.length) { const [a, b] = pop(); if (a * b > 0) i += words[i]; }
  }
  const [a, b] = pop();
  return a / b;
}
```"""


def unlikeness(terms: Sequence[int], examples: Sequence[Sequence[int]]) -> int:
    """How far the differences between a sequence's terms are from the examples'."""
    return sum(
        abs((b - a) - (d - c))
        for example in examples
        for (a, b), (c, d) in zip(pairwise(terms[2:]), pairwise(example[2:]), strict=False)
    )


def _program(baseline: str, examples: list[Terms], rng: Rng) -> stack.Program:
    """The shortest that fits; or a random one; or the common rule that gets most terms right."""
    if baseline == "random":
        return tuple(rng.below(16) for _ in range(1 + rng.below(5)))
    if baseline == "solver" and len(fitting := shipped().fitting(examples)):
        return stack.from_hex(shipped().programs[fitting[0]])

    def hits(program: stack.Program) -> int:
        return sum(
            stack.run(program, e[:i])[-1] == e[i] for e in examples for i in range(2, len(e))
        )

    return max(map(stack.parse, _COMMON), key=hits)


def _made_by(program: stack.Program, choices: list[Terms]) -> int | None:
    return next((i for i, terms in enumerate(choices) if grow(program, terms[:2]) == terms), None)


def _alice(baseline: str, examples: list[Terms], choices: list[Terms], rng: Rng) -> str:
    program = _program(baseline, examples, rng)
    pick = rng.below(4) if baseline == "random" else None
    if baseline == "solver":
        # The examples may leave the rule open, but no program that fits makes a wrong choice.
        for index, terms in enumerate(choices):
            if len(fitting := shipped().fitting([*examples, terms])):
                pick, program = index, stack.from_hex(shipped().programs[fitting[0]])
    if pick is None:
        pick = min(range(4), key=lambda index: unlikeness(choices[index], examples))
    pattern = _PATTERN.format(f"{stack.to_hex(program)}: {stack.to_text(program)}")
    return f"MATCH: {LETTERS[pick]}\nPATTERN: {pattern}"


def _role(prompt: str) -> str | None:
    openings = {"alice": LINEUP.preamble} | {name: form.preamble for name, form in PROGRAM.items()}
    openings |= {role: DEFAULTS[role].partition("\n")[0] for role in ("bob", "charlie", "coder")}
    return next((role for role, opening in openings.items() if opening in prompt[:3000]), None)


def answer(baseline: str, prompt: str) -> str | None:
    """The baseline's reply, or None if the prompt is not about sequences."""
    role = _role(prompt)
    if role is None:
        return None
    found = [(bool(m[1]), tuple(map(int, m[2].split()))) for m in _SEQUENCE.finditer(prompt)]
    examples = [terms for is_choice, terms in found if not is_choice]
    choices = [terms for is_choice, terms in found if is_choice]
    rng = Rng("random", found)
    if role == "alice":
        return _alice(baseline, examples, choices, rng)
    if role in PROGRAM:
        program = _program(baseline, examples, rng)
        return _JAVASCRIPT % list(program) if role == "js" else f"PROGRAM: {stack.to_text(program)}"
    # The later roles understand only a baseline's pattern, which holds its program.
    stated = _IN_PATTERN.search(prompt)
    program = stack.from_hex(stated[1]) if stated else ()
    if role == "coder":
        return _JAVASCRIPT % list(program)
    if role == "bob":
        pick = rng.below(4) if baseline == "random" else _made_by(program, choices)
        return f"MATCH: {'NONE' if pick is None else LETTERS[pick]}"
    follows = all(grow(program, terms[:2]) == terms for terms in examples)
    return f"ANSWER: {'YES' if (rng.below(2) if baseline == 'random' else follows) else 'NO'}"
