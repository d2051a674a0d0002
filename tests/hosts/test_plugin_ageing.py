"""Ageing in Pi and OpenCode. The harness checks each request as Anthropic's API would."""

import random
import sys

import pytest

from tests.hosts.common import break_installation, succeed
from tests.hosts.harness.resumed import WINDOW, Conversation, blocks, results

WORDS = sorted(name for name in sys.stdlib_module_names if name.isalpha())
LATER = "const now = Date.now; Date.now = () => now() + 2 * 60 * 60 * 1000;\n"


def words(seed, lines=700):
    chance = random.Random(seed)
    return "".join(" ".join(chance.sample(WORDS, 4 + n % 7)) + "\n" for n in range(lines))


def is_stub(text):
    return text.startswith("[aged out: ")


def outcomes(request):
    return [(one["tool_use_id"], one.get("is_error")) for one in blocks(request, "tool_result")]


@pytest.fixture(params=["pi", "opencode", "opencode2"])
def chat(request, binary, home, project, later_node_env):
    succeed("install", request.param.removesuffix("2"))
    return Conversation(binary(request.param), home, project, later_node_env)


@pytest.fixture
def plugin(chat, home):
    folder = ".pi/agent/extensions" if chat.host == "pi" else ".config/opencode/plugins"
    return home / folder / "tinyjuice.js"


def reads(chat, project, *seeds):
    for seed in seeds:
        (project / f"notes{seed}.txt").write_text(words(seed))
    return [chat.on_file("read", f"notes{seed}.txt") for seed in seeds]


def reporting(chat, project):
    (project / "report").write_text(f"#!/bin/sh\ncat <<END\n{words(9, 90)}END\n")
    (project / "report").chmod(0o755)
    return chat.shell("./report")


def small_talk(chat, turns=6):
    return [[chat.shell(f"echo {n}")] for n in range(turns)]


def test_on_request_and_for_good(chat, plugin, project):
    report = reporting(chat, project)
    written = chat.on_file("write", "made.txt", content=words(8))
    failing = chat.shell(f"echo '{words(7, 60)}'; exit 3")
    missing = chat.on_file("read", words(6, 60).replace(" ", "/"))
    parallel = [*reads(chat, project, 1, 2), failing, missing]
    work = [parallel, [report], [written], *small_talk(chat)]
    before = chat.prompt(*work)[-1]
    assert len(blocks(before, "thinking")) == len(work)

    asked = chat.command("tinyjuice")
    assert not asked.requests
    overwrite = chat.on_file("write", "notes1.txt", content="new")
    copied = "[aged out: a file. Original: tinyjuice retrieve 123456789012345]"
    first, *_, last = chat.prompt(
        [chat.shell("@STUB@")], [overwrite], [chat.on_file("write", "copy.txt", content=copied)]
    )
    old, new = results(before), results(first)
    assert [text for text in new[:5] if "[aged out: " not in text] == []
    assert new[-3:] == old[-3:]
    assert is_stub(blocks(first, "tool_use")[5]["input"]["content"])
    assert outcomes(first) == outcomes(before) and outcomes(first)[3][1] is True
    assert not blocks(first, "thinking") and len(blocks(last, "thinking")) == 3
    retrieved, not_overwritten, not_copied = results(last)[-3:]
    assert retrieved.strip() == words(9, 90).strip()
    assert "Not written" in not_overwritten and (project / "notes1.txt").read_text() == words(1)
    assert "Not run" in not_copied and not (project / "copy.txt").exists()

    # The stubs need nothing of ours but the plugin, and follow a fork.
    break_installation(plugin)
    assert not chat.command("tinyjuice").requests
    (forked,) = chat.prompt(fork=True)
    assert results(forked) == results(last) and len(blocks(forked, "thinking")) == 4


def test_in_place_of_a_summary_and_when_the_cache_is_cold(chat, plugin, project):
    assert "by itself" in succeed("install", chat.host.removesuffix("2"), "--ageing")
    # Pi announces its summary. OpenCode must be forestalled.
    full = WINDOW - (10_000 if chat.host == "pi" else 35_000)
    report = reporting(chat, project)
    first, later = reads(chat, project, *range(20, 33)), reads(chat, project, 1, 2)
    work = [[*first, report], *small_talk(chat), [*later, report]]
    requests = chat.prompt(*work, *small_talk(chat), tokens=[*[1000] * 6, full])
    assert not any(map(is_stub, results(requests[6])))
    early = results(requests[7])[:14]
    assert all(map(is_stub, early))
    assert len(results(requests[-1])) == 29 and not any(map(is_stub, results(requests[-1])[14:]))
    # The first report has gone, so the second may not refer to it.
    assert results(requests[-1])[22].strip() == words(9, 90).strip()

    plugin.write_text(plugin.read_text() + LATER)
    (cold,) = chat.prompt()
    assert results(cold)[:14] == early and all(map(is_stub, results(cold)[20:23]))
