"""Ways to fill the ledger and to run the commands that read it."""

import json
import time
from pathlib import Path

import typer
from typer.testing import CliRunner

from tinyjuice.cli import savings
from tinyjuice.storage import ledger

DAY = 24 * 3600


def run(*arguments, **env):
    app = typer.Typer()
    savings.register(app)
    return CliRunner().invoke(app, list(map(str, arguments)), env=env, catch_exceptions=False)


def report(*arguments):
    result = run(*arguments, "--format", "json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)


def current():
    path = Path(ledger.folder(), "current.jsonl")
    path.parent.mkdir(parents=True, exist_ok=True)
    return path


def enter(family, before, after, *originals, days_ago=0, reason="compressed", **fields):
    """Write a line of format 1 as the docs give it, so that these tests pin the format too."""
    when = int(time.time()) - days_ago * DAY
    line = {"time": when, "host": "codex", "reason": reason, "family": family}
    line |= {"before": before, "after": after, "originals": originals} | fields
    with current().open("a") as file:
        file.write("\n" + json.dumps(line))


def enter_retrieval(size, *originals, **fields):
    enter("tinyjuice", size, size, *originals, reason="retrieval", **fields)
