import os
import signal
import subprocess
import sys
import time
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


def started_worker(processes):
    while not processes:
        time.sleep(0.01)
    time.sleep(0.1)
    return processes[0]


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


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_only_the_codes_own_cpu_time_counts_against_it(processes):
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(run_javascript, "for (let i = 0; i < 3e6; i++); return 1")
        worker = started_worker(processes)
        worker.send_signal(signal.SIGSTOP)
        time.sleep(1.5 * javascript.CPU_SECONDS)
        worker.send_signal(signal.SIGCONT)
        assert call.result() == Result(True, "1")


@pytest.mark.skipif(sys.platform == "win32", reason="sends signals")
def test_an_engine_that_is_killed_from_outside_gives_no_verdict(processes):
    with ThreadPoolExecutor(1) as pool:
        call = pool.submit(run_javascript, "while (true) {}")
        started_worker(processes).kill()
        with pytest.raises(RuntimeError, match="JavaScript engine"):
            call.result()


def test_the_code_cannot_wait_without_using_cpu_time():
    result = run_javascript("Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5000)")
    assert not result.ok


def test_long_output_is_cut():
    result = run_javascript("for (let i = 0; i < 1e4; i++) console.log(i); return 'x'.repeat(1e6)")
    for text in (result.text, result.logged):
        assert text.endswith("[output cut]")
        assert len(text) < javascript.OUTPUT_CHARACTERS + 20


def test_long_code_is_refused_without_a_process(processes):
    assert "longer than 100,000" in run_javascript(";" * 100_001).text
    assert not processes


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_the_environment_holds_only_what_the_loader_needs(processes, monkeypatch):
    kept = {"LD_LIBRARY_PATH": "/libs", "DYLD_LIBRARY_PATH": "/libs", "SYSTEMROOT": "/windows"}
    kept["LD_LIBRARY_PATH"] += ":" + os.environ.get("LD_LIBRARY_PATH", "/more")
    monkeypatch.setattr(os, "environ", {"SOME_API_KEY": "secret", **kept})
    run_javascript("return 1")
    assert processes[0].environ.decode() == "".join(f"{n}={v}\0" for n, v in kept.items())


def test_there_is_no_file_network_or_process_api():
    names = ["require", "process", "fetch", "std", "os", "XMLHttpRequest"]
    assert run_javascript(f"return {names}.filter(name => name in globalThis)").text == "[]"
    assert not run_javascript("return await import('os')").ok


def test_calls_share_nothing_even_at_the_same_time(processes):
    bodies = ["while (true) {}", *["return globalThis.n = (globalThis.n ?? 0) + 1"] * 3]
    with ThreadPoolExecutor(2) as pool:
        assert [result.text for result in pool.map(run_javascript, bodies)][1:] == ["1"] * 3
