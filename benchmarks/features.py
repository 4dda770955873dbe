"""Surface features for attacking the subsets, written apart from those that made `quartets`."""

import math
import zlib
from collections import Counter
from itertools import combinations, pairwise

import numpy as np


def formula_features(row):
    """Statistics of clauses, literals and pairs of literals, with where things stand."""
    clauses, n = row["clauses"], row["n_vars"]
    literals = np.array(clauses)
    counts = Counter(literals.ravel().tolist())
    plus, minus = (np.array([counts[s * v] for v in range(1, n + 1)]) for s in (1, -1))
    lean = np.append(0, plus - minus)
    support = (lean[np.abs(literals)] * np.sign(literals)).astype(float)
    against = (support < 0).all(axis=1)
    pairs = Counter(pair for clause in clauses for pair in combinations(sorted(clause), 2))
    triples = Counter(tuple(sorted(map(abs, clause))) for clause in clauses)
    resolvable = sum(c * pairs[tuple(sorted((a, -b)))] for (a, b), c in list(pairs.items()))
    spreads = [
        plus + minus,
        np.abs(plus - minus),
        plus * minus,
        support.sum(axis=1),
        support.max(axis=1),
    ]
    positives = (literals > 0).sum(axis=1)
    return [
        n,
        len(clauses) / n,
        *(f(values) for values in spreads for f in (np.mean, np.std, np.min, np.max)),
        *np.bincount(positives, minlength=4) / len(clauses),
        np.count_nonzero(plus * minus == 0),
        against.sum(),
        len(set(map(frozenset, clauses))) / len(clauses),
        sum(c * c for c in pairs.values()) / len(clauses),
        resolvable / len(clauses),
        max(triples.values()),
        support.sum(axis=1).argmin() / len(clauses),
        *support.sum(axis=1)[[0, 1, len(clauses) // 2, -2, -1]],
        *positives[[0, -1]],
    ]


def _correlation(x, y):
    x, y = x - x.mean(), y - y.mean()
    return float(x @ y / (math.sqrt((x @ x) * (y @ y)) or 1))


def _traits(terms):
    whole = np.array(terms, dtype=float)
    tail = whole[2:]
    steps, place = np.diff(tail), np.arange(6.0)
    size = np.log1p(np.abs(tail))
    return np.array(
        [
            tail.mean(),
            np.median(tail),
            tail.std(),
            size.mean(),
            size[-1] - size[0],
            steps.mean(),
            steps.std(),
            np.abs(steps).max(),
            np.diff(steps).std(),
            *np.polyfit(place, tail, 2),
            _correlation(place, tail),
            _correlation(tail[:-1], tail[1:]),
            _correlation(tail[:-2], tail[2:]),
            *np.abs(np.fft.rfft(tail))[1:] / (1 + np.abs(tail).sum()),
            np.mean(tail < 0),
            np.mean(tail == 0),
            np.mean(tail % 2),
            np.mean(tail % 4 == 0),
            np.mean(tail % 5),
            np.mean(steps > 0),
            sum(a * b < 0 for a, b in pairwise(tail)),
            sum(a * b < 0 for a, b in pairwise(steps)),
            len(set(tail)),
            len(set(steps)),
            math.gcd(*terms[2:]),
            math.gcd(*steps.astype(int).tolist()),
            sum(term in terms[:2] for term in terms[2:]),
            tail.argmax(),
            tail.argmin(),
            len(" ".join(map(str, terms))),
            len(zlib.compress(steps.tobytes())),
            tail[0] / (whole[0] + whole[1]),
        ]
    )


def _likeness(choice, example):
    x, y = np.array(choice[2:], dtype=float), np.array(example[2:], dtype=float)
    views = [(x, y), (np.diff(x), np.diff(y)), (np.diff(x, 2), np.diff(y, 2))]
    return [
        *(np.linalg.norm(a - b) for a, b in views),
        *(-_correlation(a, b) for a, b in views),
        *(-(a @ b) / (1 + np.linalg.norm(a) * np.linalg.norm(b)) for a, b in views),
        *(-len(set(a) & set(b)) for a, b in views),
        np.abs(np.sort(x) - np.sort(y)).sum(),
        np.abs(np.log1p(np.abs(x)) - np.log1p(np.abs(y))).sum(),
    ]


def choice_features(row):
    """By choice: its distances from the examples, and its own traits."""
    shown = np.array([_traits(example) for example in row["examples"]])
    own = np.array([_traits(choice) for choice in row["choices"]])
    likeness = [np.mean([_likeness(c, e) for e in row["examples"]], axis=0) for c in row["choices"]]
    apart = np.abs(own[:, None] - shown)
    return np.hstack([apart.mean(axis=1), apart.min(axis=1), likeness]), own
