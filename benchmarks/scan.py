"""Finding every rule of up to five words, against a plain scan: python -m benchmarks.scan"""

import random
import time

from sat_dataset.sequences.filters import kept_sequences
from sat_dataset.sequences.scan import scan
from sat_dataset.sequences.symbolic import program_at

PROGRAMS = sum(16**length for length in range(1, 6))
SAMPLE = 20_000


def main():
    start = time.process_time()
    behaviours = list(scan(5))
    ours = time.process_time() - start
    sample = [program_at(index) for index in random.Random(0).sample(range(PROGRAMS), SAMPLE)]
    start = time.process_time()
    kept = [(program, made) for program in sample if (made := kept_sequences(program))]
    plain = (time.process_time() - start) * PROGRAMS / SAMPLE
    found = {tuple(map(tuple, b.sequences.tolist())): b for b in behaviours}
    # A padded program can pass the filters although its shortest form does not.
    missed = [
        p for p, made in kept if not (found[made].is_rule or len(found[made].program) < len(p))
    ]
    print(f"{sum(b.is_rule for b in behaviours)} rules in {ours:.1f} CPU s")
    print(f"plain, scaled from {SAMPLE:,} programs: {plain:.0f} CPU s, ratio {plain / ours:.0f}")
    print(f"of the {len(kept)} programs that it kept, the scan missed {len(missed)}")


if __name__ == "__main__":
    main()
