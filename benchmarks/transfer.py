"""Trees trained on fresh quartets, tested on the bundled ones: python -m benchmarks.transfer"""

import numpy as np

import sat_dataset
from benchmarks.features import choice_features
from benchmarks.shortcuts import by_choice, classifiers, generators_features, picked_right
from sat_dataset.sequences.subsets import quartets

SEEDS = (1, 2, 3, 4)
FAMILIES = {
    "own features": lambda row: np.hstack(choice_features(row)),
    "generator's features": generators_features,
}

if __name__ == "__main__":
    train = [
        row for seed in SEEDS for row in quartets.QUARTETS.make({"fresh_seed": seed}).to_pylist()
    ]
    test = sat_dataset.load("quartets").to_list()
    taught, answers = (np.array([row["answer"] for row in rows]) for rows in (train, test))
    for name, describe in FAMILIES.items():
        seen, unseen = (np.array(list(map(describe, rows))) for rows in (train, test))
        model = classifiers()["boosted trees"].fit(*by_choice(seen, taught))
        rated = model.predict_proba(by_choice(unseen, answers)[0])
        print(f"{name}: {picked_right(rated, answers):.1%}")
