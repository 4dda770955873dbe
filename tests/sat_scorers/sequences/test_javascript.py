import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from sat_scorers.sequences import javascript
from sat_scorers.sequences.javascript import Result, run_javascript


@pytest.fixture
def processes(monkeypatch):
    """Every process that the test starts, each with its environment as Linux saw it."""
    started = []

    class Watched(subprocess.Popen):
        def communicate(self, *arguments, **settings):
            if self not in started:
                started.append(self)
                environ = Path(f"/proc/{self.pid}/environ")
                self.environ = environ.read_bytes() if sys.platform == "linux" else None
            return super().communicate(*arguments, **settings)

    monkeypatch.setattr(subprocess, "Popen", Watched)
    monkeypatch.setattr(javascript, "CPU_SECONDS", 1)
    return started


@pytest.mark.parametrize(
    ("body", "result"),
    [
        ("return {a: [1, await 2]}", Result(True, '{"a":[1,2]}')),
        ("1 + 1", Result(True, "undefined")),
        ("return 2n ** 70n", Result(True, '"1180591620717411303424"')),
        ("console.log('é', [1]); return '😀'", Result(True, '"😀"', "é [1]\n")),
        ("const f = n => n ? 1 + f(n - 1) : 0; return f(3000)", Result(True, "3000")),
        ("return x", Result(False, "ReferenceError: x is not defined")),
        ("throw 'bad \\ud800'", Result(False, "bad ?")),
        ("await new Promise(() => {})", Result(False, "Error: the code never finished.")),
    ],
)
def test_results_and_errors(body, result):
    assert run_javascript(body) == result


def test_a_syntax_error_is_reported():
    assert run_javascript("return (").text.startswith("SyntaxError")


@pytest.mark.parametrize(
    ("body", "error"),
    [
        ("while (true) {}", "time or memory limit"),
        ("await 0; while (true) {}", "time or memory limit"),
        ("while (true) await 0", "time or memory limit"),
        ("const a = []; while (true) a.push(new Array(1e6).fill(0))", "memory"),
        ("const a = Array.from({length: 2e5}, Math.random); for (;;) [...a].sort()", "limit"),
        ("const f = n => f(n + 1) + 1; return f(0)", "stack"),
        ("while (true) console.log('x'.repeat(1e4))", "time or memory limit"),
    ],
    ids=["loop", "loop after await", "awaits", "memory", "sorting", "recursion", "output"],
)
def test_runaway_code_is_stopped_and_leaves_no_process(processes, body, error):
    result = run_javascript(body)
    assert not result.ok
    assert error in result.text
    assert [process.returncode is not None for process in processes] == [True]


def test_the_wall_clock_ends_a_process_that_has_cpu_time_left(processes, monkeypatch):
    monkeypatch.setattr(javascript, "CPU_SECONDS", 60)
    monkeypatch.setattr(javascript, "WALL_SECONDS", 0.5)
    assert "time limit of 0.5 seconds" in run_javascript("while (true) {}").text
    assert processes[0].returncode is not None


def test_long_output_is_cut():
    result = run_javascript("for (let i = 0; i < 1e4; i++) console.log(i); return 'x'.repeat(1e6)")
    for text in (result.text, result.logged):
        assert text.endswith("[output cut]")
        assert len(text) < javascript.OUTPUT_CHARACTERS + 20


def test_long_code_is_refused_without_a_process(processes):
    assert "longer than 100,000" in run_javascript(";" * 100_001).text
    assert not processes


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_environment_is_empty(processes, monkeypatch):
    monkeypatch.setenv("SOME_API_KEY", "secret")
    run_javascript("return 1")
    assert processes[0].environ == b""


def test_there_is_no_file_network_or_process_api():
    names = ["require", "process", "fetch", "std", "os", "XMLHttpRequest"]
    assert run_javascript(f"return {names}.filter(name => name in globalThis)").text == "[]"
    assert not run_javascript("return await import('os')").ok


def test_calls_share_nothing_even_at_the_same_time(processes):
    bodies = ["while (true) {}", *["return globalThis.n = (globalThis.n ?? 0) + 1"] * 3]
    with ThreadPoolExecutor(2) as pool:
        assert [result.text for result in pool.map(run_javascript, bodies)][1:] == ["1"] * 3
