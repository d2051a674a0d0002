"""Files that a command prints, as every host's adapter hands them over."""

import json

import pytest

from tests.engine.reads.support import assert_outline_is_true, module, use_max
from tests.support import cli, hook
from tinyjuice import retrieve

SOURCE, LONG = module(40), module(150)


def cut(output, command, shown=None, **fields):
    shown = output[:2250] if shown is None else shown
    return hook(output, command, cwd=".", host_shows=shown, max_chars=29_500, **fields)


def numbered(text, first=1):
    return "".join(f"{n:6}\t{line}\n" for n, line in enumerate(text.splitlines(), first))


@pytest.mark.parametrize("is_on_disk", [True, False])
@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cat a.py", LONG),
        ("cd . && cat a.py", "\ufeff" + LONG.replace("\n", "\r\n")),
        ("cat -n a.py", numbered(LONG)),
        ("nl -ba a.py", numbered(LONG)),
    ],
    ids=["cat", "crlf", "cat -n", "nl"],
)
def test_a_cut_read_keeps_what_the_host_shows(project, command, output, is_on_disk):
    if is_on_disk:
        (project / "a.py").write_text(LONG)
    result = cut(output, command)
    assert result.text.startswith(output[:2250]) and retrieve(result.ccr_token) == output
    assert_outline_is_true(result.text, LONG, at_least=140)


def test_blank_lines_that_the_host_dropped_are_counted(project):
    use_max()
    (project / "a.py").write_text(f"\n\n{SOURCE}")
    assert_outline_is_true(hook(SOURCE, "cat a.py").text, f"\n\n{SOURCE}", at_least=40)
    (project / "b.py").write_text(f"\n\n{SOURCE}changed = True\n")
    assert not hook(f"{SOURCE}changed = False\n", "cat b.py").applied


def test_a_host_that_shows_the_end_keeps_its_end():
    result = cut(LONG, "cat a.py", f"...output truncated...\n\n{LONG[-5000:]}")
    assert LONG[-5000:].strip() in result.body and result.gaps[0][0] == 1
    assert_outline_is_true(result.text, LONG, at_least=125)


def test_a_range_is_numbered_as_the_file_is_or_not_at_all(project):
    part = "".join(LONG.splitlines(keepends=True)[199:1500])
    assert not cut(part, "sed -n 200,1500p a.py").applied
    (project / "a.py").write_text(LONG)
    assert_outline_is_true(cut(part, "sed -n 200,1500p a.py").text, LONG, at_least=105)


def test_several_files_are_each_numbered_from_their_own_start(project):
    (project / "a.md").write_text(notes := "".join(f"# Part {n}\n\nText.\n" for n in range(300)))
    (project / "b.py").write_text(LONG)
    view = cut(f"{notes}---\n{LONG}", "cat a.md; echo ---; cat b.py").text
    assert "\n898-900 # Part 299\n" in view
    assert_outline_is_true(view, LONG, at_least=100)


def test_an_output_without_its_middle_is_numbered_from_the_file_alone(project):
    output, shown = f"{LONG[:9000]}\n(lost)\n{LONG[-9000:]}", f"{LONG[:4000]}…{LONG[-4000:]}"
    assert not cut(output, "cat a.py", shown, takes_note=True, has_hole=True).applied
    (project / "a.py").write_text(LONG)
    result = cut(output, "cat a.py", shown, takes_note=True, has_hole=True)
    assert result.body == shown
    first, last = LONG[:4000].count("\n") + 2, LONG[:-4000].count("\n")
    assert f"none of lines {first}-{last} of the file" in result.footer


@pytest.mark.parametrize("names", [["CANARY.md"], ["CANARY.py", "CANARY.json", "CANARY.txt"]])
def test_a_note_beside_a_result_quotes_neither_a_file_nor_its_name(names, project):
    texts = ["".join(f"# CANARY {name} {n}\n\nText.\n" for n in range(300)) for name in names]
    for name, text in zip(names, texts, strict=True):
        (project / name).write_text(text)
    output = "".join(texts)
    shown = f"{output[:900]}…{output[-900:]}"
    note = cut(output, f"cat {' '.join(names)}", shown, takes_note=True).footer
    assert note.count("lines ") == len(names) and "CANARY" not in note


@pytest.mark.parametrize(
    "command", ["cat a.txt", "cat a.py | sort", "cat -s a.py", "TINYJUICE_PROFILE=light cat a.py"]
)
def test_other_cut_reads_are_left_to_the_host(command):
    assert not cut(LONG, command).applied


def test_by_default_a_whole_read_is_exact():
    assert not hook(SOURCE, "cat a.py", context="s").applied


@pytest.mark.parametrize("context", ["s", None])
def test_max_outlines_first_and_gives_all_when_asked_again(context):
    use_max()
    first, second = (hook(SOURCE, "cat a.py", context=context) for _ in range(2))
    assert_outline_is_true(first.text, SOURCE, at_least=40)
    assert second.text == SOURCE
    total = json.loads(cli("stats", "--format", "json").stdout)["total"]
    assert total["net_saved"] < 0


def test_known_lines_are_left_out_but_never_twice_running():
    use_max()
    short = module(10)
    texts = [hook(short, "cat a.py", context="s").text for _ in range(3)]
    assert texts[0] == texts[2] == short and "same as earlier" in texts[1]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("sed -n 1,500p a.py", SOURCE),
        ("head -500 a.py", SOURCE),
        ("cat a.py | head -500", SOURCE),
        ("cat a.py b.py", SOURCE),
        ("cat *.py", SOURCE),
        ("TINYJUICE_PROFILE=full cat a.py", SOURCE),
        ("cat a.py", "\n".join(SOURCE.split("\n")[:299])),
        ("cat SKILL.md", "".join(f"# Step {n}\n" + f"Do thing {n}.\n" * 3 for n in range(99))),
    ],
    ids=range(8),
)
def test_max_does_not_outline(command, output):
    use_max()
    assert not hook(output, command, context="s").applied


def test_a_repository_needs_trust_to_turn_max_on(project):
    (project / ".tinyjuice").mkdir()
    (project / ".tinyjuice/policy.toml").write_text('version = 1\nprofile = "max"\n')
    assert not hook(SOURCE, "cat a.py", cwd=str(project)).applied
    assert cli("trust").returncode == 0
    assert hook(SOURCE, "cat a.py", cwd=str(project)).applied
