"""`baseline/search-N` as a model of Inspect's."""

from sat_dataset.baselines import respond
from tests.support.runs import metrics_of, run_inspect


def test_it_reports_tokens_and_its_bare_no_is_unproved():
    log = run_inspect("3sat_proof", "baseline/search-60", limit=20)
    for sample in log.samples:
        (usage,) = sample.model_usage.values()
        assert usage.output_tokens == 6 * respond("search-60", sample.input).steps
        assert usage.input_tokens == len(sample.input) // 4
    true_no = [s.output.completion for s in log.samples if not s.metadata["satisfiable"]]
    assert 0 < metrics_of(log)["unproved"] == true_no.count("ANSWER: no") / len(true_no) < 1
