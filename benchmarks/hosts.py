"""What each host's default install saves on recorded tool output.

    python benchmarks/hosts.py SET.jsonl.gz... [--reasons] [--profile max]

A host gets the rows that were recorded in it, and only what its hook sees of them: its tools, its
failures, its caps and its references. The rest count unchanged. Tokens are `replay`'s estimates.
"""

import argparse
import contextlib
import gzip
import json
import os
import re
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tinyjuice.adapters.claude_code import exit_hook, transcript_reads
from tinyjuice.adapters.claude_code import hook as claude_code
from tinyjuice.adapters.claude_code import tools as claude_tools
from tinyjuice.adapters.codex import hook as codex
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.opencode import hook as opencode
from tinyjuice.base.call import ToolCall
from tinyjuice.base.hosts import HOOK_FLOOR
from tinyjuice.engine import pipeline
from tinyjuice.engine.reads.excerpt import OUTLINE
from tinyjuice.reports.transcripts.events import Returned
from tinyjuice.storage.memory import Memory
from tinyjuice.view.tokens import estimate

Row = dict[str, Any]


def inputs_of(row: Row) -> Row:
    return {key: row[key] for key in ("command", "path", "query") if key in row}


def as_file_read(row: Row) -> ToolCall | None:
    """The sets lack ranges, so a Read from line 1 counts as whole unless its length is round."""
    call = claude_tools.call_of("Read", inputs_of(row), None, Flags(), None)
    numbers = re.findall(r"(?m)^ *(\d+)[\t→]", row["output"])
    inputs = {} if numbers[:1] == ["1"] and len(numbers) % 50 else {"limit": len(numbers)}
    hooked = transcript_reads.hooked(Returned("", call, row["output"]), inputs, None).hooked
    return hooked[0] if hooked else None


def in_claude_code(row: Row) -> ToolCall | None:
    if row["tool"] == "read" and os.environ.get("TINYJUICE_PROFILE") == "max":
        return as_file_read(row)
    # The sets call the built-in tools as we do. Read gets a view only of a log that the host saved.
    if row["tool"] not in ("shell", "grep", "glob") and not claude_tools.is_hooked(row["tool"]):
        return None
    call = claude_tools.call_of(row["tool"], inputs_of(row), None, Flags(), None)
    if code := row.get("exit_code"):
        return exit_hook.with_failure(call, row["output"], code)
    return (
        claude_tools.with_output(call, row["output"])
        .replace(exit_code=code)
        .with_reader(context="main")
    )


def in_codex(row: Row) -> ToolCall | None:
    call = codex.call_of(row["tool"], inputs_of(row), None, Flags(), "").with_reader(context="main")
    if row["tool"].startswith("mcp__"):
        return codex.with_mcp_result(call, {"content": [{"type": "text", "text": row["output"]}]})
    # A command without an exit code was still running, and the hook runs only at its end.
    if row["tool"] != "shell" or row.get("exit_code") is None:
        return None
    item = {"exit_code": row["exit_code"], "aggregated_output": row["output"]}
    return codex.with_shell_result(call, row["output"], item)[0]


def in_opencode(row: Row) -> ToolCall | None:
    name = next((key for key, tool in opencode.TOOLS.items() if tool == row["tool"]), row["tool"])
    call = opencode.call_of(name, inputs_of(row), "", Flags(), None).with_reader(context="main")
    if name.startswith("mcp__"):
        return opencode.with_mcp_result(call, row["output"])
    if name not in opencode.TOOLS:
        return None
    return opencode.with_result(call, row["output"], {"exit": row.get("exit_code")})[0]


HOSTS: dict[str, Callable[[Row], ToolCall | None]] = {
    claude_code.NAME: in_claude_code,
    codex.NAME: in_codex,
    opencode.NAME: in_opencode,
}


def score(host: str, rows: list[Row]) -> tuple[int, int, Counter[str], int]:
    """Tokens before, facts lost, tokens after by the reason that left them, and tokens outlined."""
    memories: dict[str, Memory] = defaultdict(Memory)
    before, lost, after, outlined = 0, 0, Counter[str](), 0
    for row in rows:
        text, reason = row["output"], "no-hook"
        if (call := HOSTS[host](row)) and len(text.encode(errors="replace")) < HOOK_FLOOR:
            reason = "below-floor"
        elif call:
            result = pipeline.rehearse(
                call, memories[row["session"]] if call.reader.context else Memory()
            )
            # The host's own words around a Read's lines stay.
            text = text.replace(call.output, result.text) if call.window else result.text
            reason = result.reason
            outlined += estimate(row["output"]) if result.compressor == OUTLINE else 0
        before += estimate(row["output"])
        after[reason] += estimate(text)
        lost += sum(fact in row["output"] and fact not in text for fact in row["must_keep"])
    return before, lost, after, outlined


def report(path: Path, with_reasons: bool) -> None:
    with gzip.open(path, "rt") as lines:
        rows = [json.loads(line) for line in lines]
    print(f"{path.name:<18} {'rows':>9} {'tokens':>9} {'saved':>9} {'kept':>9}")
    for host in HOSTS:
        if own := [row for row in rows if row.get("host", row["group"]).startswith(host)]:
            before, lost, after, outlined = score(host, own)
            saved = 1 - after.total() / before
            kept = 1 - lost / max(sum(len(row["must_keep"]) for row in own), 1)
            print(f"  {host:<16} {len(own):>9} {before:>9} {saved:>9.1%} {kept:>9.1%}")
            if outlined:
                print(f"    {saved - outlined / before:.1%} if each outlined file is read again")
            for reason, tokens in after.most_common() if with_reasons else ():
                print(f"    {tokens / before:>6.1%} left: {reason}")


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("sets", nargs="+", type=Path)
    parser.add_argument("--reasons", action="store_true", help="say why the other tokens are left")
    parser.add_argument("--profile", choices=["max"], help="with `install claude-code --reads`")
    args = parser.parse_args()
    paths = [path.absolute() for path in args.sets]
    # In an empty home and project, no policy or rule of the user's applies.
    with tempfile.TemporaryDirectory() as home, contextlib.chdir(home):
        for name in [name for name in os.environ if name.startswith(("XDG_", "TINYJUICE_"))]:
            del os.environ[name]
        os.environ |= dict.fromkeys(("HOME", "USERPROFILE", "WIN_PD_OVERRIDE_LOCAL_APPDATA"), home)
        os.environ["TINYJUICE_PROFILE"] = args.profile or "full"
        for path in paths:
            report(path, args.reasons)


if __name__ == "__main__":
    main()
