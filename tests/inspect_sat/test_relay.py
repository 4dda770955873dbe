import pytest
from inspect_ai.model import GenerateConfig, ModelOutput, get_model

import sat_dataset
from sat_dataset.sequences.relay import CHARLIE_RETRIES
from sat_dataset.sequences.tasks.explain import TOOL_TURNS
from sat_scorers.errors import InputError
from sat_scorers.sequences.terms import write_terms
from tests.support.runs import metrics_of, run_inspect, scripted

FIRST = {"problem": "1y51f85yebc44x1b4c5x2c54y6w8x8w2y5x10y2"}
EXAMPLES = ["6 8 -2 10 -12 22 -34 56", "8 2 6 -4 10 -14 24 -38"]
ALICE = "MATCH: C\nPATTERN: Subtract the last term from the one before it."
CODE = "```js\nconst next = t => t.at(-2) - t.at(-1);\n```"


def role(reply, seen, code=None):
    """A model that first calls `eval_js` with `code`, if given, and notes all that it is sent."""

    def respond(messages):
        seen.append([message.text for message in messages])
        if code and len(messages) == 1:
            return ModelOutput.for_tool_call("m", "eval_js", {"code": code})
        return reply

    return scripted(respond)


def relay(alice=ALICE, bob="MATCH: C", charlie="ANSWER: YES", coder=CODE, code=None, **options):
    replies = {"alice": alice, "bob": bob, "charlie": charlie, "coder": coder}
    seen = {name: [] for name in replies}
    models = {
        name: role(reply, seen[name], (code or {}).get(name)) for name, reply in replies.items()
    }
    log = run_inspect("sequence_explain", models.pop("alice"), FIRST | options, model_roles=models)
    return metrics_of(log), seen, log


def test_bob_never_sees_the_examples():
    code = {"alice": f"return '{EXAMPLES[0]}'", "bob": "return 6 * 7", "charlie": "return 1"}
    found, seen, log = relay(alice=f"I looked at {EXAMPLES[1]}.\n{ALICE}", code=code, controls=True)
    assert seen["alice"][-1][-1] == f'"{EXAMPLES[0]}"'
    assert [len(messages) for messages in seen["bob"]] == [1, 3, 1, 3]
    assert seen["bob"][1][-1] == "42"
    for name in ("bob", "coder"):
        assert "Subtract the last term" in seen[name][0][0]
        assert not any(example in str(seen[name]) for example in EXAMPLES)
    assert all(text in seen["charlie"][0][0] for text in [*EXAMPLES, "5 10 -5 15 -20 35 -55 90"])
    assert "5 10 17" not in str(seen["charlie"])
    assert (found["bob_accuracy"], found["agreement"], found["explanation_failure"]) == (1, 1, 0)
    assert (found["code_accuracy"], found["charlie_code_agreement"]) == (1, 1)
    spans = [e.name for e in log.samples[0].events if e.event == "span_begin" and e.type == "agent"]
    assert spans == ["alice", "bob", "charlie_on_alice", "charlie_on_bob", "bob_control", "coder"]


def test_a_right_pick_whose_explanation_fails():
    found, seen, _ = relay(bob="MATCH: NONE", charlie="ANSWER: NO")
    assert (found["accuracy"], found["explanation_failure"], found["charlie_on_alice"]) == (1, 1, 0)
    assert len(seen["charlie"]) == 1
    assert "charlie_on_bob" not in found


def test_a_wrong_pick_is_not_in_the_headline():
    found, _, _ = relay(alice=ALICE.replace("C", "A", 2).replace("MATAH", "MATCH"))
    assert (found["accuracy"], found["bob_accuracy"], found["agreement"]) == (0, 1, 0)
    assert "explanation_failure" not in found


def test_a_missing_pattern_is_alices_failure():
    found, seen, _ = relay(alice="MATCH: C")
    assert (found["explanation_failure"], found["pattern_stated"], seen["bob"]) == (1, 0, [])


def test_an_unreadable_verdict_is_retried_and_then_counted():
    found, seen, _ = relay(charlie="It depends.")
    assert len(seen["charlie"]) == 2 * (1 + CHARLIE_RETRIES)
    assert found["charlie_unscored"] == 2
    assert "charlie_on_alice" not in found


def test_the_controls_catch_a_leak_and_a_credulous_charlie():
    found, _, _ = relay(
        alice="MATCH: C\nPATTERN: it is C", coder=CODE.replace(") - ", ") + "), controls=True
    )
    assert (found["bob_accuracy"], found["bob_control_accuracy"]) == (1, 0)
    assert (found["code_accuracy"], found["charlie_code_agreement"]) == (0, 0)


def test_tool_turns_have_a_limit_and_tools_can_be_removed():
    calling = scripted(lambda _: ModelOutput.for_tool_call("m", "eval_js", {"code": "return 1"}))
    sample = run_inspect("sequence_explain", calling, FIRST).samples[0]
    assert sum(message.role == "assistant" for message in sample.messages) == TOOL_TURNS + 1
    events = relay(tools=False)[2].samples[0].events
    assert [event.tools for event in events if event.event == "model"] == [[]] * 4


def test_roles_default_to_the_evaluated_model():
    found = metrics_of(
        run_inspect("sequence_explain", "baseline/solver", {"controls": True}, limit=4)
    )
    assert (found["accuracy"], found["bob_accuracy"], found["charlie_on_bob"]) == (1, 1, 1)
    assert (found["code_accuracy"], found["charlie_code_agreement"]) == (1, 1)


@pytest.mark.parametrize(
    ("replies", "measured"),
    [
        (1, set()),
        (2, {"bob_accuracy", "explanation_failure"}),
        (5, {"bob_accuracy", "explanation_failure", "bob_control_accuracy"}),
    ],
)
def test_a_relay_that_a_limit_ends_is_not_alices_failure(replies, measured):
    model = scripted(lambda _: f"{ALICE}\n\nANSWER: YES")  # Each reply uses two tokens.
    options = FIRST | {"controls": True}
    found = metrics_of(run_inspect("sequence_explain", model, options, token_limit=2 * replies + 1))
    stages = {"bob_accuracy", "explanation_failure", "bob_control_accuracy", "code_accuracy"}
    assert stages & found.keys() == measured
    assert (found["accuracy"], found["relay_unfinished"]) == (1, 1)
    assert found.get("explanation_failure", 0) == 0


def test_a_named_role_has_the_users_limit_and_temperature_unless_it_has_its_own():
    own = GenerateConfig(max_tokens=77, temperature=1)
    roles = {"bob": "baseline/solver", "charlie": get_model("baseline/solver", config=own)}
    settings = {"model_roles": roles, "max_tokens": 9000, "temperature": 0}
    log = run_inspect("sequence_explain", "baseline/solver", FIRST, **settings)
    calls = [event.config for event in log.samples[0].events if event.event == "model"]
    assert [(c.max_tokens, c.temperature) for c in calls] == [(9000, 0)] * 2 + [(77, 1)] * 2
    assert metrics_of(log)["relay_unfinished"] == 0


@pytest.mark.parametrize(
    ("name", "text", "measure"),
    [("bob", "Let me", "truncated_bob"), ("alice", "MATCH: C\nPATT", "truncated")],
)
def test_a_cut_off_is_counted_for_its_role_and_is_no_failure_to_explain(name, text, measure):
    found, _, _ = relay(**{name: ModelOutput.from_content("m", text, "max_tokens")})
    assert [key for key, share in found.items() if "truncated" in key and share] == [measure]
    assert (found["accuracy"], "explanation_failure" in found) == (1, False)


def test_an_unknown_role_gets_one_warning():
    roles = {"Bob": "baseline/random"}
    log = run_inspect("sequence_explain", "baseline/solver", model_roles=roles, limit=3)
    said = [e.message.message for s in log.samples for e in s.events if e.event == "logger"]
    assert len(said) == 1
    assert said[0].endswith("ignores the role 'Bob'. It has bob, charlie, coder.")


def test_replacement_prompts_are_used_and_checked_first(tmp_path):
    path = tmp_path / "prompts.yaml"
    path.write_text("bob: |\n  Rule: {pattern}\n  {choices}\n")
    assert relay(prompts=str(path))[1]["bob"][0][0].startswith("Rule: Subtract the last")
    path.write_text("bob: '{pattern} {choices} {examples}'")
    with pytest.raises(InputError, match="may not use"):
        relay(prompts=str(path))


def test_alice_is_asked_what_the_lineup_task_asks():
    prompts = [
        run_inspect(t, "baseline/random", limit=1).samples[0].input
        for t in ("sequence_lineup", "sequence_explain")
    ]
    assert prompts[0] == prompts[1]
    assert write_terms(sat_dataset.load("lineups")[0]["examples"][0]) in prompts[0]
