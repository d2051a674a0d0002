"""The installed hook, as a process, on a machine that misbehaves."""

import json
import os
import random
import re
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.engine import samples
from tests.support import TINYJUICE, cli, hook
from tinyjuice import retrieve
from tinyjuice.base import limits
from tinyjuice.base.call import ToolCall
from tinyjuice.compressors import detect
from tinyjuice.engine import pipeline
from tinyjuice.storage import ledger, store

RUN, _ = samples.pytest_run(random.Random(0), 500)


def payload(output, command="cd api && python -m pytest -v 2>&1 | tail -500"):
    fields = {"hook_event_name": "PostToolUse", "session_id": "s", "tool_name": "Bash"}
    response = {"stdout": output, "stderr": "", "interrupted": False}
    return json.dumps(fields | {"tool_input": {"command": command}, "tool_response": response})


def run_python(code, stdin):
    """Run the Claude Code hook after `code`."""
    script = f"{code}\nfrom tinyjuice.entry import main; main()"
    command = [sys.executable, "-c", script, "hook", "claude-code"]
    return subprocess.run(command, input=stdin, capture_output=True, text=True)


@pytest.mark.unix("a limit on the size of files")
def test_full_disk_leaves_the_output_alone_and_no_part_of_a_file(monkeypatch):
    import resource

    # Under this limit Python would leave cut-off bytecode files in the checkout.
    monkeypatch.setenv("PYTHONDONTWRITEBYTECODE", "1")

    def allow_only_tiny_files():
        signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = cli("hook", "claude-code", stdin=payload(RUN), preexec_fn=allow_only_tiny_files)
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")
    assert os.listdir(store.folder()) == []
    assert "store-failed" in ledger.recent_faults()[0]


def test_home_that_cannot_be_written_leaves_the_output_alone(home, monkeypatch):
    (home / "file").touch()
    for name in ("HOME", "WIN_PD_OVERRIDE_LOCAL_APPDATA"):
        monkeypatch.setenv(name, str(home / "file"))
    done = cli("hook", "claude-code", stdin=payload(RUN))
    assert (done.returncode, done.stdout, done.stderr) == (0, "", "")


def test_kill_in_the_middle_of_a_write_leaves_no_token_and_is_cleaned_up():
    kill = (
        "import os; real = os.replace\n"
        "os.replace = lambda a, b: os.kill(os.getpid(), 9) if 'ccr' in b else real(a, b)"
    )
    done = run_python(kill, payload(RUN))
    assert (abs(done.returncode), done.stdout, store.entries()) == (9, "", [])
    (leftover,) = Path(store.folder()).iterdir()
    os.utime(leftover, (0, 0))
    assert retrieve(hook(RUN, "pytest").ccr_token) == RUN
    assert not leftover.exists()


def test_32_hooks_at_once_beside_gc():
    texts = [f"{RUN}run {n % 8}" for n in range(32)]
    for text in texts[:8]:
        os.utime(Path(store.folder(), store.put(text)), (0, 0))
    with ThreadPoolExecutor(32) as pool:
        # On a small machine, so many at once could pass the deadline.
        patient = "from tinyjuice.base import limits; limits.HOOK_DEADLINE_SECONDS = 600"
        runs = [pool.submit(run_python, patient, payload(text)) for text in texts]
        while not all(run.done() for run in runs):
            store.shrink(store.DEFAULT_TTL_SECONDS, 0)
            time.sleep(0.02)
    for text, run in zip(texts, runs, strict=True):
        assert retrieve(re.search(r"retrieve (\d+)", run.result().stdout)[1]) == text


@pytest.mark.parametrize("host", ["claude-code", "generic", "retrieve"])
def test_closed_output_pipe_is_quiet(host):
    arguments = ["retrieve", store.put(RUN)] if host == "retrieve" else ["hook", host]
    request = json.dumps({"output": RUN}) if host == "generic" else payload(RUN)
    reader, writer = os.pipe()
    os.close(reader)
    done = subprocess.run(
        [TINYJUICE, *arguments], input=request.encode(), stdout=writer, stderr=subprocess.PIPE
    )
    os.close(writer)
    assert (done.returncode, done.stderr) == (0, b"")


def test_deadline_leaves_the_output_alone_and_is_recorded(monkeypatch):
    monkeypatch.setattr(limits, "HOOK_DEADLINE_SECONDS", 0.05)
    monkeypatch.setattr(detect, "detect", lambda *_: re.match("(a+)+b", "a" * 40))
    assert pipeline.process(ToolCall("generic", RUN, command="pytest")).text == RUN
    assert "Deadline" in ledger.recent_faults()[0]


@pytest.mark.parametrize(
    "make",
    [
        lambda: "x" * (limits.MAX_INPUT_BYTES + 1),
        lambda: "x\n" * (limits.MAX_INPUT_LINES + 1),
        lambda: "[" * 100_000 + "]" * 100_000,
        lambda: "<html>" + "<div>" * 60_000,
    ],
    ids=["bytes", "lines", "brackets", "divs"],
)
def test_past_a_limit_a_hook_passes_through_and_a_command_refuses(make):
    text = make()
    result = hook(text, "./report")
    assert result.reason.startswith("past-limit")
    assert not result.applied
    assert "past-limit" in ledger.recent_faults()[0]
    done = cli("reduce", stdin=text)
    assert (done.returncode, done.stdout) == (1, "")
    assert "limit" in done.stderr


def test_a_python_file_full_of_comments_is_read_as_it_is():
    source = "".join(f"# Step {n} of the import\nrows = step(rows, {n})\n" for n in range(450))
    assert hook(source, "cat steps.py").text == source


def imported_by_hook(stdin):
    report = (
        "import os, sys; before = set(sys.modules); leave = os._exit\n"
        "os._exit = lambda code: (print(*set(sys.modules) - before, file=sys.stderr, flush=True),"
        " leave(code))"
    )
    return set(run_python(report, stdin).stderr.split())


def test_small_output_imports_only_the_entry_point():
    assert imported_by_hook(payload("ok\n" * 60)) == {
        "tinyjuice",
        "tinyjuice._index",
        "tinyjuice.base",
        "tinyjuice.base.hosts",
        "tinyjuice.entry",
    }


def test_warm_hook_on_a_test_run_imports_nothing_heavy(project):
    (project / ".tinyjuice").mkdir()
    (project / ".tinyjuice" / "policy.toml").write_text("ccr_min_tokens = 200\n")
    assert "pydantic" in imported_by_hook(payload(RUN))
    warm = imported_by_hook(payload(RUN))
    assert "tinyjuice.compressors.log" in warm
    heavy = {"pydantic", "regex", "bashlex", "tree_sitter", "typer", "rich", "orjson", "tomllib"}
    assert warm & (heavy | {"dataclasses", "subprocess", "selectolax"}) == set()
    assert warm & {"encodings.utf_8_sig", "encodings.utf_16_le"} == set()
    unused = ("compressors.generic", "view.clipping", "view.cutting", "engine.reads")
    unused += ("compressors.redrawing",)
    assert warm & {f"tinyjuice.{name}" for name in unused} == set()
