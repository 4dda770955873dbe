"""Problems made and replies graded in a CPU second: python -m benchmarks.interface"""

import time

from sat_dataset import baselines, generate, reward

COUNT = 2_000


def per_second(work):
    start = time.process_time()
    made = work()
    return made, COUNT / (time.process_time() - start)


def main(task):
    generate(task, size=20, count=2)
    rows, made = per_second(lambda: generate(task, size=20, count=COUNT, seed=1).to_dict())
    replies = [f"I tried each case.\n{baselines.answer('solver', text)}" for text in rows["prompt"]]
    rewards, graded = per_second(lambda: reward(completions=replies, **rows))
    assert rewards == [1] * COUNT
    print(f"{task}, 20 variables: {made:,.0f} problems and {graded:,.0f} replies a second")


if __name__ == "__main__":
    for name in ("3sat_search", "sat_menu"):
        main(name)
