"""Ageing in the real Claude Code, against a mock that checks signed thinking and pairing."""

import base64
import json
import os
import re
import time
from pathlib import Path

import pytest

from tests.hosts.claude_code_support import bash
from tests.hosts.common import succeed
from tests.hosts.harness.claude_code import Call
from tests.hosts.mcp_server import PIXEL
from tinyjuice.storage import store

SESSION = "11111111-1111-4111-8111-111111111111"
STUB = "[aged out: "
LATER_TURNS = ["go on", bash("true"), bash("true"), bash("true"), "and on", bash("true")]


def source(name, lines=300):
    return "".join(f"{name}_{n} = compute({n * 7919}, '{name} {n:x}')\n" for n in range(lines))


def read(path, lines=300, **options):
    path.parent.mkdir(exist_ok=True)
    path.write_text(source(path.stem, lines))
    return Call("Read", {"file_path": str(path)}, **options)


def write(path, content, **options):
    return Call("Write", {"file_path": str(path), "content": content}, **options)


def blocks(request, kind):
    contents = (one["content"] for one in request["messages"] if isinstance(one["content"], list))
    return [block for content in contents for block in content if block["type"] == kind]


def results(request):
    return {block["tool_use_id"]: block["content"] for block in blocks(request, "tool_result")}


def stubs(request):
    return [text for text in results(request).values() if str(text).startswith(STUB)]


def result_for(request, name):
    """The result of the first call on this file, or "" if the request has none."""
    ids = [one["id"] for one in blocks(request, "tool_use") if name in str(one["input"])]
    return results(request)[ids[0]] if ids else ""


def retrieval(stub):
    return re.search(r"Original: (.*? retrieve \d+)", stub)[1]


def test_on_request_and_across_a_resume(claude, project):
    succeed("install", "claude-code")
    (project / "a.png").write_bytes(base64.b64decode(PIXEL))
    (project / "broken.txt").write_text(source("broken", 100))
    nested = read(project / "inner/nested.py")
    (project / "inner/CLAUDE.md").write_text("Indent with tabs here.")
    options = {"thinks": True, "allow": ["Write"]}

    run = claude(
        read(project / "old.py"),
        Call("Read", {"file_path": str(project / "a.png")}, is_parallel=True),
        write(project / "made.py", source("made"), is_parallel=True),
        read(project / "other.py", is_parallel=True),
        bash("cat broken.txt missing.txt"),
        nested,
        *LATER_TURNS,
        "/tinyjuice",
        "thanks",
        write(project / "other.py", "blind = True\n"),
        args=["--session-id", SESSION],
        **options,
    )

    before, after = run.requests[-3], run.requests[-2]
    assert (run.compactions, run.refusals) == (0, [])
    assert results(after).keys() == results(before).keys()
    changed = [text for key, text in results(after).items() if text != results(before)[key]]
    assert len(changed) >= 3 and all(text.startswith(STUB) for text in changed)
    errors = [
        [one.get("is_error", False) for one in blocks(it, "tool_result")] for it in (before, after)
    ]
    assert errors[0] == errors[1] and True in errors[0]
    assert PIXEL in json.dumps(after) and "Indent with tabs here." in json.dumps(after)
    [written] = [one for one in blocks(after, "tool_use") if one["name"] == "Write"]
    assert written["input"]["content"].startswith(STUB)
    assert blocks(before, "thinking") and not blocks(after, "thinking")
    assert len(json.dumps(after["messages"])) < len(json.dumps(before["messages"])) / 2
    assert "freed about" in json.dumps(run.printed)
    assert run.results[-1].is_error and (project / "other.py").read_text() == source("other")

    resumed = claude(
        bash(retrieval(result_for(after, "old.py"))),
        write(project / "copy.py", written["input"]["content"]),
        write(project / "old.py", "blind = True\n"),
        bash("grep -c compute old.py"),
        Call("Read", {"file_path": str(project / "old.py")}),
        write(project / "old.py", "seen = True\n"),
        *LATER_TURNS,
        "/compact tinyjuice",
        "/compact tinyjuice",
        "thanks",
        "/compact",
        args=["--resume", SESSION],
        **options,
    )

    original, copied, blind, count, _, seen = resumed.results[:6]
    assert (resumed.compactions, resumed.refusals) == (1, [])
    assert source("old").strip() in re.sub(r"(?m)^\d+\t", "", original.text)
    assert copied.is_error and not (project / "copy.py").exists()
    assert blind.is_error and "aged out" in blind.text and count.text == "300"
    assert not seen.is_error
    assert stubs(resumed.requests[0]) == stubs(after)
    assert len(blocks(resumed.requests[-2], "tool_use")) == len(results(resumed.requests[-2]))
    twice = stubs(resumed.requests[-2])
    assert twice[: len(stubs(after))] == stubs(after) and len(twice) > len(stubs(after))


@pytest.mark.parametrize("flag", ["--ageing", "--no-ageing"])
def test_in_place_of_an_automatic_summary(claude, project, flag):
    succeed("install", "claude-code", flag)
    task = {"description": "look", "prompt": "the errand", "run_in_background": False}

    def filling(prefix):
        reads = [read(project / f"{prefix}{n}.py", 900) for n in range(7)]
        return [*reads, bash("true"), bash("true")]

    run = claude(
        *filling("main"),
        Call("Agent", task),
        subagents={"the errand": filling("sub")} if flag == "--ageing" else {},
        env={"CLAUDE_CODE_AUTO_COMPACT_WINDOW": "100000"},
        thinks=True,
    )

    if flag == "--no-ageing":
        assert run.compactions and not any(map(stubs, run.requests))
        return
    assert (run.compactions, run.refusals) == (0, [])
    for name in ("main0.py", "sub0.py"):
        assert any(result_for(request, name).startswith(STUB) for request in run.requests)


def test_a_fault_leaves_the_conversation_as_it_was(claude, home, project):
    succeed("install", "claude-code")
    (home / "file").write_text("")
    run = claude(
        read(project / "old.py"),
        *LATER_TURNS,
        "/compact tinyjuice",
        "thanks",
        env={"TINYJUICE_CCR_DIR": str(home / "file/store")},
        thinks=True,
    )
    assert (run.compactions, run.refusals) == (0, [])
    assert results(run.requests[-1]) == results(run.requests[-2])
    assert blocks(run.requests[-1], "thinking") and "could not be stored" in json.dumps(run.printed)


def test_a_conversation_that_is_resumed_cold_is_aged_and_keeps_its_originals(claude, home, project):
    succeed("install", "claude-code", "--ageing")
    options = {"thinks": True, "args": ["--resume", SESSION]}
    claude(read(project / "old.py", 900), *LATER_TURNS, thinks=True, args=["--session-id", SESSION])
    [transcript] = home.glob(f".claude/projects/*/{SESSION}.jsonl")
    records = transcript.read_text()
    transcript.write_text(re.sub(r'"timestamp":"\d{4}', '"timestamp":"2020', records))

    run = claude(waits_for="freed about", timeout=60, **options)
    assert (run.compactions, run.refusals) == (0, [])
    assert result_for(run.requests[0], "old.py").startswith(STUB)

    originals = [path for path in Path(store.folder()).rglob("*") if path.is_file()]
    long_ago = time.time() - 29 * 24 * 3600
    for path in originals:
        os.utime(path, (long_ago, long_ago))
    claude(bash("sleep 2"), **options)
    assert any(
        path.stat().st_mtime > long_ago + 3600 for path in originals if path.name[0].isdigit()
    )
