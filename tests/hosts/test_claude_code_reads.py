"""The profile `max` on the real Claude Code, under its default permissions."""

import re
from itertools import takewhile

import pytest

from tests.engine.reads.support import assert_outline_is_true, module, use_max
from tests.hosts.claude_code_support import RETRIEVE, bash
from tests.hosts.common import succeed
from tests.hosts.harness.claude_code import Call
from tinyjuice.adapters.claude_code.file_reads import NOTE_HEADING

SOURCE = module(40)


@pytest.fixture
def shop(project):
    (project / "shop.py").write_text(SOURCE)
    return project / "shop.py"


@pytest.fixture
def installed():
    use_max()
    succeed("install", "claude-code", "--reads")
    succeed("doctor")


def read(path, **inputs):
    return Call("Read", {"file_path": str(path), **inputs})


def write(path):
    return Call("Write", {"file_path": str(path), "content": "gone = True\n"})


def edit(path, old, new):
    return Call("Edit", {"file_path": str(path), "old_string": old, "new_string": new})


def true_numbers(text, source):
    """The line numbers in a Read's result, each checked against the file."""
    rows = [line.partition("\t") for line in text.split("\n")]
    rows = list(takewhile(lambda row: row[2] != NOTE_HEADING, rows))
    lines = source.split("\n")
    assert [row[2] for row in rows] == [lines[int(row[0]) - 1] for row in rows]
    return [int(row[0]) for row in rows]


def notes_in(run):
    """What follows the file's lines in each result. None of the file may have the system role."""
    messages = run.requests[-1]["messages"]
    assert "check_limit" not in str([one for one in messages if one["role"] == "system"])
    notes = (text.partition(f"{NOTE_HEADING}\n")[2] for text in run.texts)
    return [re.sub(r"(?m)^\d+\t", "", note) for note in notes if note]


def test_an_outline_then_a_range_then_all_then_only_what_changed(claude, shop, installed):
    run = claude(
        read(shop),
        read(shop, offset=100, limit=320),
        read(shop),
        edit(shop, "total += 20 * 3\n", "total += 20 * 3\n    audit(total)\n"),
        read(shop),
        read(shop),
        allow=["Edit"],
    )
    opening, part, whole, _, changed, again = run.texts
    outline, known = notes_in(run)
    edited = shop.read_text()

    assert true_numbers(opening, SOURCE)[-1] < 31
    assert_outline_is_true(outline, SOURCE, at_least=39)
    assert true_numbers(part, SOURCE) == list(range(100, 420))
    assert len(true_numbers(whole, SOURCE)) == len(SOURCE.split("\n"))
    numbers = true_numbers(changed, edited)
    assert "audit(total)" in changed and len(numbers) < 10
    assert re.findall(r"Lines (\d+)-(\d+)", known) == [
        ("1", str(numbers[0] - 1)),
        (str(numbers[-1] + 1), str(len(edited.split("\n")))),
    ]
    assert len(true_numbers(again, edited)) == len(edited.split("\n"))


@pytest.mark.parametrize("tool", ["Read", "Bash"])
def test_edit_works_and_write_is_stopped_once(claude, shop, installed, tool):
    first = read(shop) if tool == "Read" else bash("cat shop.py")
    run = claude(
        first,
        edit(shop, "total += 30 * 3\n", "total += 999\n"),
        write(shop),
        bash("grep -c 999 shop.py"),
        write(shop),
        allow=["Edit", "Write"],
    )
    assert [result.is_error for result in run.results] == [False, False, True, False, False]
    opening, _, refusal, count, _ = run.texts
    assert "30 * 3" not in opening and "Read the file first" in refusal and count == "1"
    assert shop.read_text() == "gone = True\n"


def test_a_write_after_the_whole_file_is_not_stopped_nor_granted(claude, shop, installed):
    refused = claude(read(shop), read(shop), write(shop), allow=[]).results[-1]
    assert refused.is_error and "only in part" not in refused.text
    assert shop.read_text() == SOURCE


def test_a_read_that_the_host_stops_early_is_outlined_to_its_end(claude, shop, installed):
    shop.write_text(source := module(500))
    run = claude(read(shop), allow=[])
    assert true_numbers(run.texts[0], source)[-1] < 31
    [outline] = notes_in(run)
    assert f"this file's {source.count(chr(10))}." in outline
    assert_outline_is_true(outline, source, at_least=100)


def test_by_default_only_a_cat_that_the_host_would_cut_is_outlined(claude, project, shop):
    (project / "long.py").write_text(source := "\n\n" + module(150))
    [preview] = claude(bash("cat long.py"), allow=[]).texts
    succeed("install", "claude-code")
    whole, printed, view, original = claude(
        read(shop),
        bash("cat shop.py"),
        bash("cat long.py"),
        Call(
            "Bash", lambda texts: {"command": RETRIEVE.input(texts)["command"] + " --lines 900:902"}
        ),
        allow=[],
    ).texts

    assert len(true_numbers(whole, SOURCE)) == len(SOURCE.split("\n"))
    assert printed == SOURCE.strip()
    shown = preview.partition("):\n")[2].rpartition("\n...")[0].strip()
    assert len(shown) > 1500 and shown in view
    assert_outline_is_true(view, source, at_least=130)
    assert "\n".join(source.split("\n")[899:902]).strip() in original
