"""The shell reader, on what fuzzing found and on damaged commands."""

import random

import pytest

from tests.policies.support import reason
from tests.policies.test_verdicts import NEITHER, READS, SAFE, UNSAFE
from tinyjuice import shell
from tinyjuice.policies import syntax_tree


@pytest.mark.parametrize(
    ("command", "runs"),
    [
        ("cd api && X=1 timeout 9 uv run pytest -q 2>&1 | tail", ["pytest -q | tail"]),
        ("./export; export A=1; bin/set", ["./export", "bin/set"]),
        ("bash -lc 'make; make test' | tail", ["make", "make test | tail"]),
        ("(cd api; make) 2>&1 | tail", ["make | tail"]),
        ("for f in a b; do wc $f; done | sort", ["wc $f | sort"]),
        ("nice -n5 sudo -unobody make", ["make"]),
        ("echo 'a; b' \"c | d\" e\\&f # g; h", ["echo a; b c | d e&f"]),
        ("python - <<'EOF' | tail\nls; date\nEOF\nmake", ["python - | tail", "make"]),
    ],
)
def test_what_a_command_runs(command, runs):
    pipelines = shell.read(command).pipelines
    assert [" | ".join(" ".join(stage.argv) for stage in each) for each in pipelines] == runs


@pytest.mark.parametrize("rest", ["<<ls | wc", "[[ -f a ]] | wc", "((1)) | wc"])
def test_a_later_pipe_does_not_swallow_a_read(rest):
    assert reason(f"cat a.py\n{rest}") == "file-content-inspection-command"


def test_a_damaged_command_never_hides_an_earlier_read():
    rng, commands = random.Random(5), READS + NEITHER + SAFE + UNSAFE
    for _ in range(600):
        first, second = rng.sample(commands, 2)
        damaged = first[: rng.randrange(len(first))] + second[rng.randrange(len(second)) :]
        assert reason(damaged)
        assert reason(f"cat a.py\ntrue {damaged}") in (
            "file-content-inspection-command",
            "command-not-understood",
        )


def words_by_bashlex(command):
    """How many words each command outside a substitution has, or None if bashlex cannot say."""
    try:
        pending, counts = syntax_tree.parse_within_steps(command)[::-1], []
    except Exception:
        return None
    while pending:
        node = pending.pop()
        if node.kind == "command":
            counts.append(sum(part.kind != "redirect" for part in node.parts))
        elif node.kind != "word":
            pending += reversed(getattr(node, "parts", None) or getattr(node, "list", []))
    return list(filter(None, counts))


def test_the_lexer_finds_the_commands_and_words_that_bashlex_does():
    compared = 0
    for command in READS + NEITHER + SAFE + UNSAFE:
        parsed = shell.read(command)
        if not parsed.problem and (expected := words_by_bashlex(command)) is not None:
            found = [len(stage.argv) for step in parsed.steps for stage in step if stage.argv]
            assert found == expected, command
            compared += 1
    assert compared > 150
