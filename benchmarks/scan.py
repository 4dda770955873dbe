"""Finding every rule of up to five words, against two plain scans: python -m benchmarks.scan"""

import random
import time

from sat_dataset.sequences.filters import kept_sequences
from sat_dataset.sequences.scan import scan
from sat_dataset.sequences.symbolic import program_at
from sat_scorers.sequences.terms import usable_sequences

PROGRAMS = sum(16**length for length in range(1, 6))
SAMPLE = 20_000
PLAIN = {
    "running every program": usable_sequences,
    "running only what passes the analysis": kept_sequences,
}


def main():
    start = time.process_time()
    behaviours = list(scan(5))
    ours = time.process_time() - start
    print(f"{sum(b.is_rule for b in behaviours)} rules in {ours:.1f} CPU s")
    found = {tuple(map(tuple, b.sequences.tolist())): b for b in behaviours}
    sample = [program_at(index) for index in random.Random(0).sample(range(PROGRAMS), SAMPLE)]
    for name, sequences in PLAIN.items():
        start = time.process_time()
        kept = [(program, tuple(made)) for program in sample if (made := sequences(program))]
        plain = (time.process_time() - start) * PROGRAMS / SAMPLE
        missed = sum(
            made not in found or len(found[made].program) > len(program) for program, made in kept
        )
        print(f"{name}, scaled from {SAMPLE:,}: {plain:.0f} CPU s, ratio {plain / ours:.0f}")
        print(f"  of its {len(kept)} programs with sequences, the scan missed {missed}")
    # A padded program can pass the filters although its shortest form does not.
    lost = sum(not (found[m].is_rule or len(found[m].program) < len(p)) for p, m in kept)
    print(f"  and took {lost} of them for no rule")


if __name__ == "__main__":
    main()
