"""Gemini's copy of a view: what it holds, and how long it stays."""

import os
import time

import pytest

from tests.adapters import support
from tests.adapters.support import LOG, gemini_file, gemini_view, original_of
from tests.install.test_settings import files_in, write
from tests.support import cli_here, hook
from tinyjuice.adapters import ancestors
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.gemini import hook as gemini
from tinyjuice.storage import ledger, upkeep

# These fold without loss, so they get a view even where no original may be stored.
FOLDING = "".join(
    f"2026-03-01T10:00:00Z INFO worker handled request number {n} for the shop in {n % 7} ms\n"
    for n in range(100)
)


def answer(output=LOG, command="pytest -v", *flags):
    return gemini.answer(support.gemini(output, command), Flags(flags))


@pytest.mark.parametrize(
    ("first_line", "command", "policy"),
    [
        ("using ghp_" + "aB3d" * 9, "./run.sh", ""),
        ("DB_PASSWORD=k8Jq2xLm9vTz", "./run.sh", ""),
        ("start", "printenv", ""),
        ("start", "./run.sh", '[[override]]\ncommand = "run.sh"\nstore = false'),
        ("start", "./run.sh", "ccr_enabled = false"),
    ],
)
def test_output_that_is_not_for_the_disk_is_left_alone(first_line, command, policy, home):
    write(home / ".config/tinyjuice/policy.toml", f"version = 1\n{policy}\n")
    assert hook(f"{first_line}\n{FOLDING}", command).applied
    for path in home.glob(".cache/tinyjuice/ccr/*/*"):
        path.unlink()
    assert answer(f"{first_line}\n{FOLDING}", command) is None
    assert not any(b"handled request" in content for content in files_in(home).values())
    assert next(ledger.read()).reason == "not-for-disk"


@pytest.mark.parametrize("then", [lambda: cli_here("gc"), lambda: hook(LOG, "make"), answer])
def test_a_copy_goes_after_an_hour_whatever_runs_next(then, monkeypatch):
    monkeypatch.setattr(upkeep, "_PAUSE_SECONDS", 0)
    old, new = gemini_file(answer()), gemini_file(answer())
    theirs = write(old.with_name("notes.txt"), "")
    for path in (old, theirs):
        os.utime(path, (time.time() - 4000,) * 2)
    then()
    assert (old.exists(), new.exists(), theirs.exists()) == (False, True, True)


def test_purge_also_takes_the_copies_that_no_note_names(home):
    unnoted = write(home / ".gemini/tmp/other/tinyjuice/0123456789abcdef.txt", "a view")
    cli_here("uninstall", "--purge")
    assert not unnoted.exists()
    copy = gemini_file(answer())
    cli_here("uninstall", "--purge")
    assert not copy.exists() and not (home / ".cache/tinyjuice").exists()


def test_the_token_is_in_the_part_that_gemini_keeps_of_an_old_result():
    view = gemini_view(answer(output := support.varied_errors(), "./check"))
    assert original_of(view.encode()[:2048].decode(errors="ignore")) == original_of(view) == output
    assert view.splitlines()[-1].startswith("[compact view]")
    assert gemini_view(answer()).count("[compact view]") == 1


@pytest.mark.parametrize(
    ("started_as", "has_gaps"),
    [
        ("node /bin/gemini", True),
        ("node /bin/gemini --prompt-interactive go", True),
        ("node /bin/gemini -p go", False),
        ("node /bin/gemini --prompt go --allowed-tools run_shell_command(make)", False),
        ("node /bin/gemini -p go --allowed-tools run_shell_command(tinyjuice)", True),
        ("node /bin/gemini -p go --approval-mode yolo", True),
    ],
)
def test_a_projects_hook_makes_gaps_only_where_they_can_be_opened(
    started_as, has_gaps, monkeypatch
):
    above = {-1: ["sh", "-c", "tinyjuice", "hook", "gemini", "--shared"], 0: started_as.split()}
    monkeypatch.setattr(ancestors, "_processes", lambda: above)
    assert (answer(LOG, "pytest -v", "--shared") is not None) is has_gaps
