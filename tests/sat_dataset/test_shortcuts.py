"""The subsets for leaderboards resist the classifiers that pass the faithful ones."""

from threadpoolctl import threadpool_limits

import sat_dataset
from benchmarks.shortcuts import formula_scores, sequence_scores


@threadpool_limits.wrap(limits=1)
def test_statistics_do_not_tell_twins_apart():
    assert max(formula_scores(sat_dataset.load("twins").to_list()).values()) <= 0.55
    easy = formula_scores(sat_dataset.load("paper").to_list()[:400])
    assert min(easy["boosted trees"], easy["baseline/shortcut"]) > 0.8


@threadpool_limits.wrap(limits=1)
def test_surface_features_do_not_pass_quartets():
    scores = sequence_scores(sat_dataset.load("quartets").to_list())
    assert scores.pop("boosted trees, without the examples") == 0.25
    limits = {"baseline": 0.35, "best single": 0.35, "logistic": 0.40, "boosted": 0.50}
    for name, score in scores.items():
        assert score <= next(limit for start, limit in limits.items() if name.startswith(start)), (
            name
        )
