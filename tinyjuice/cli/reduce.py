"""`tinyjuice reduce`: the view of a file or of standard input."""

import json
import os
import sys
from typing import Annotated

import typer

from tinyjuice import policies, rules
from tinyjuice.adapters import generic
from tinyjuice.base.call import Reader, ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.types import CompressOutput, ContentHint, ContentKind
from tinyjuice.cli.common import Format, FormatOption, emit, read_input, refuse
from tinyjuice.engine import pipeline
from tinyjuice.policies.verdict import Asked

ORDER = 20


def register(app: typer.Typer) -> None:
    app.command()(reduce)


def reduce(
    file: Annotated[str, typer.Argument(help="A file, or - for standard input.")] = "-",
    kind: Annotated[
        ContentKind | None, typer.Option(case_sensitive=False, help="Skip detection.")
    ] = None,
    command: Annotated[str | None, typer.Option(help="The command that printed the text.")] = None,
    exit_code: Annotated[int | None, typer.Option(help="That command's exit code.")] = None,
    query: Annotated[str | None, typer.Option(help="Words that rank search results.")] = None,
    classifier: Annotated[str | None, typer.Option(help="Use the rule with this id.")] = None,
    max_inline_chars: Annotated[int | None, typer.Option(min=1, help="A cap on the view.")] = None,
    format: FormatOption = Format.TEXT,
) -> None:
    """Print the compact view of a file. Source files become outlines."""
    cwd = os.getcwd()
    if classifier is not None and classifier not in rules.ids(cwd):
        refuse(f"no rule has the id {classifier!r}; `tinyjuice verify --format json` lists them")
    call = ToolCall(
        host="reduce",
        output=read_input(file),
        command=command,
        exit_code=exit_code,
        cwd=cwd,
        path=None if file == "-" else file,
        query=query,
        reader=Reader(max_chars=max_inline_chars),
    )
    # Naming a file here asks for its outline, so the call is not a read.
    hint = ContentHint(None, os.path.splitext(file)[1][1:] or None, call.tool, query, kind)
    asked = Asked(hint=hint, classifier=classifier, outline_code=True, ledger=False)
    result = pipeline.run(call, policies.decide(call, asked))
    if limit := Reason.PAST_LIMIT.detail_in(result.reason):
        refuse(f"the input is past a limit: {limit}")
    if format is Format.JSON:
        print(json.dumps(_report(result), indent=2))
    elif result.applied:
        emit(f"{result.text}\n")
    else:
        emit(result.text)
        if sys.stderr.isatty() or result.reason.startswith(
            (Reason.STORE_FAILED, Reason.POLICY_BROKEN, Reason.POLICY_OVERRIDE)
        ):
            print(f"tinyjuice: unchanged ({result.reason})", file=sys.stderr)


def _report(result: CompressOutput) -> dict[str, object]:
    return generic.reply(result) | {
        "body": result.body,
        "footer": result.footer,
        "rule": result.rule_id,
        "original_bytes": result.original_bytes,
        "compacted_bytes": result.compacted_bytes,
    }
