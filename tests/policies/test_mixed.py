"""Calls that read or list, and also run something else."""

import os
import subprocess

import pytest

from tests.policies.support import TEST_RUN
from tinyjuice import policies
from tinyjuice.base.call import ToolCall
from tinyjuice.policies.verdict import Compact, Mixed

# A saved report is what a compressor would most surely take for the real one.
SAVED = "\ufeff  indented\r\n\ntests/test_old.py::test_a PASSED\n\ttabbed \nlast\n"


@pytest.fixture(autouse=True)
def files(project):
    (project / "api").mkdir()
    (project / "x.py").write_bytes(SAVED.encode())
    (project / "api" / "x.py").write_text("other = 1\n\n")
    (project / "api" / "y.py").write_text("more = 2\n")


def decide(command, output):
    decision = policies.decide(ToolCall("generic", output, command=command, cwd=os.getcwd()))
    assert not isinstance(decision, Compact)
    return decision.exact_lines if isinstance(decision, Mixed) else None


@pytest.mark.parametrize(
    "read",
    [
        "cat x.py",
        "sed -n 2,3p x.py",
        "cat -n x.py",
        "nl x.py",
        "nl -ba x.py | sed -n '2,4p'",
        "grep -n '' x.py",
        "head -3 < x.py",
        "cd api && cat x.py",
        "cat x.py; cd api; tail -n 5 *.py",
    ],
)
@pytest.mark.unix("sh, cat, sed and nl say what is printed")
def test_the_lines_that_a_read_printed_and_no_others(read):
    printed = subprocess.check_output(["sh", "-c", read]).decode()
    count, report = printed.count("\n"), f"{TEST_RUN}\nthe end\n"
    assert decide(f"{read}; pytest", printed + report) == set(range(count))
    after = report.count("\n")
    command = f'bash -lc "pytest; {read}"'
    assert decide(command, report + printed) == set(range(after, after + count))


def test_a_last_line_with_no_line_feed_runs_into_the_next(project):
    (project / "z").write_text("one\ntwo")
    assert decide("cat z; pytest", f"one\ntwo{TEST_RUN}") == {0, 1}


def test_no_line_of_a_listing_is_known():
    assert decide("ls tests && pytest", f"a.py\n{TEST_RUN}") == frozenset()


@pytest.mark.parametrize(
    "command",
    [
        "cat x.py",
        "ls; echo; cat x.py",
        "cat gone.py; pytest",
        "cat api/y.py; pytest",
        "cat api; pytest",
        "cat pipe; pytest",
        "cat x.py huge; pytest",
        "cat x.py latin; pytest",
        "cat $FILE x.py; pytest",
        "cat -A x.py; pytest",
        "cat x.py | cut -c2-; pytest",
        "sed s/a/b/ x.py; pytest",
        "ssh web cat x.py; pytest",
        "git show HEAD:x.py; pytest",
        "env -C api cat x.py; pytest",
        "(cd api); cat x.py; pytest",
        "cat x.py; sed -i s/a/b/ x.py; pytest",
        "cat x.py; git checkout .; pytest",
        "cat x.py; echo more > x.py; pytest",
        "cat x.py; $RUN it",
    ],
)
def test_all_stays_raw_if_it_only_reads_or_cannot_be_checked(project, command):
    getattr(os, "mkfifo", os.mkdir)(project / "pipe")
    (project / "huge").write_text("last\n" * 500_000)
    (project / "latin").write_bytes(b"last\n\xe9\n")
    assert decide(command, SAVED + TEST_RUN) is None
