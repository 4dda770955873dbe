"""The recipes of docs/models.md, and what each really sends."""

import json
import shlex

import pytest
from click.testing import CliRunner
from inspect_ai._cli.main import inspect
from inspect_ai.log import list_eval_logs, read_eval_log

import sat_dataset
from tests.support.runs import ROOT, inspect_sat, metrics_of
from tests.support.server import model_server, text_of

ROWS = 6
KEY = "sk-not-for-logs"
TABLE_2 = {"temperature": 1, "top_p": 1, "frequency_penalty": 0, "presence_penalty": 0}


@pytest.fixture
def server(monkeypatch):
    """A model that is always right, and says so only after a blank line and a false start."""
    rows = sat_dataset.load("paper").select(range(ROWS))
    labels = {str(row["clauses"]): row["satisfiable"] for row in rows}

    def reply(prompt):
        (label,) = (label for clauses, label in labels.items() if clauses in prompt)
        right, wrong = ("yes", "no") if label else ("no", "yes")
        return f"<think>ANSWER: {wrong}</think>Let me see.\n\nANSWER: {right}"

    with model_server(reply) as server:
        for name, path in {"OPENAI": "/v1", "LOCAL": "/v1", "ANTHROPIC": ""}.items():
            monkeypatch.setenv(f"{name}_API_KEY", KEY)
            monkeypatch.setenv(f"{name}_BASE_URL", server.url + path)
        yield server


def sent(server):
    """The settings that all requests share. Each has to be one user message."""
    assert len(server.requests) == ROWS
    assert len({text_of(request["messages"][0]) for request in server.requests}) == ROWS
    assert all([m["role"] for m in request["messages"]] == ["user"] for request in server.requests)
    first, *others = ({**request, "messages": None} for request in server.requests)
    assert all(other == first for other in others)
    return first


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        ("--model openai-api/local/m", {"max_tokens": None, "temperature": None}),
        ("--model anthropic/m --temperature 0", {"max_tokens": 32000, "temperature": None}),
        (
            "--model openai/gpt-4-1106-preview -M responses_api=false --temperature 1 --top-p 1 "
            "--frequency-penalty 0 --presence-penalty 0 --max-tokens 4096",
            {"max_tokens": 4096, **TABLE_2},
        ),
        ("--model openai-api/local/m --max-tokens 32768", {"max_tokens": 32768}),
    ],
)
def test_inspect(server, tmp_path, flags, expected):
    arguments = f"eval inspect_sat/3sat_decision {flags} --limit {ROWS} --display none"
    arguments += " --max-retries 0"
    result = CliRunner().invoke(inspect, [*shlex.split(arguments), "--log-dir", str(tmp_path)])
    assert result.exit_code == 0, result.output
    (log,) = map(read_eval_log, list_eval_logs(str(tmp_path)))
    assert log.status == "success", log.error
    assert metrics_of(log)["accuracy"] == 1
    settings = sent(server)
    assert {name: settings.get(name) for name in expected} == expected
    assert not settings.get("stop") and not settings.get("stop_sequences")


@pytest.mark.parametrize(
    ("flags", "expected"),
    [
        (
            "--model local-chat-completions "
            "--model_args model=m,base_url={url}/v1/chat/completions,num_concurrent=4",
            {"max_tokens": 4096, "temperature": 0, "stop": ["<|endoftext|>"]},
        ),
        (
            "--model anthropic-chat-completions --model_args model=m,base_url={url}/v1/messages",
            {"max_tokens": 4096, "temperature": 0, "stop_sequences": ["<|endoftext|>"]},
        ),
        (
            "--model openai-chat-completions "
            "--model_args model=gpt-4-1106-preview,base_url={url}/v1/chat/completions --gen_kwargs "
            "do_sample=true,temperature=1,top_p=1,frequency_penalty=0,presence_penalty=0",
            {"max_completion_tokens": 4096, "stop": ["<|endoftext|>"], **TABLE_2},
        ),
        (
            "--model openai-chat-completions "
            "--model_args model=gpt-5,base_url={url}/v1/chat/completions",
            {"temperature": 1, "stop": None},
        ),
        (
            "--model anthropic-chat-completions --model_args model=m,base_url={url}/v1/messages "
            "--gen_kwargs temperature=1,max_tokens=9000",
            {"max_tokens": 9000, "temperature": 1, "max_gen_toks": None},
        ),
        (
            "--model openai-chat-completions --gen_kwargs temperature=1,stop=None "
            "--model_args model=gpt-6,base_url={url}/v1/chat/completions,max_gen_toks=9000",
            {"max_completion_tokens": 9000, "temperature": 1, "stop": None},
        ),
        (
            "--model local-chat-completions --gen_kwargs max_tokens=9000 "
            "--model_args model=m,base_url={url}/v1/chat/completions,max_gen_toks=100",
            {"max_tokens": 9000, "max_gen_toks": None},
        ),
        (
            "--model local-chat-completions --gen_kwargs max_gen_toks=32768 --model_args "
            "'model=m,base_url={url}/v1/chat/completions,think_end_token=</think>'",
            {"max_tokens": 32768},
        ),
    ],
)
def test_lm_eval(server, tmp_path, monkeypatch, flags, expected):
    from lm_eval.tasks import TaskManager

    # Indexing lm-eval's own tasks would take most of the time.
    index, configs = TaskManager.__init__, ROOT / "lm_eval_tasks" / "configs"
    ours = {"include_defaults": False, "include_path": configs}
    monkeypatch.setattr(TaskManager, "__init__", lambda self, **kw: index(self, **kw | ours))
    arguments = f"run --tasks 3sat_decision {flags} --apply_chat_template --limit {ROWS}"
    result = inspect_sat(
        "lm-eval", *shlex.split(arguments.format(url=server.url)), "--output_path", tmp_path
    )
    assert result.exit_code == 0, result.output
    (written,) = (path.read_text() for path in tmp_path.rglob("results_*.json"))
    assert json.loads(written)["results"]["3sat_decision"]["acc,none"] == 1
    assert KEY not in written
    settings = sent(server)
    assert {name: settings.get(name) for name in expected} == expected
