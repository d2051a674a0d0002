"""`tinyjuice wrap -- COMMAND`: run a command and print the view of its output."""

import contextlib
import json
import sys
from typing import Annotated, TextIO

import typer

from tinyjuice.base import limits, streams
from tinyjuice.base.reasons import Reason
from tinyjuice.base.text import from_bytes, to_bytes
from tinyjuice.cli import reduction_flags as flags
from tinyjuice.cli.common import Format, FormatOption, refuse

# What a shell reports for a command that wrote to a closed pipe.
_CLOSED_PIPE_STATUS = 141


def _write(stream: TextIO, data: bytes) -> None:
    # Under PYTHONUNBUFFERED the stream's own `write` stops short when a signal comes.
    with streams.writer(stream.fileno()) as file:
        file.write(data)


class _Capture:
    """Holds output up to a limit. Past it, what was held and all that follows is passed on."""

    def __init__(self, limit: int | None, tee: bool) -> None:
        self.limit = limit
        self.tee = tee
        self.pieces: list[tuple[int, bytes]] = []
        self.size = 0

    @property
    def is_passing_on(self) -> bool:
        return self.limit is not None and self.size > self.limit

    def take(self, stream: int, piece: bytes) -> None:
        self.pieces.append((stream, piece))
        self.size += len(piece)
        if self.tee:
            with contextlib.suppress(OSError):
                _write(sys.stderr, piece)
        if self.is_passing_on:
            _write(sys.stdout, b"".join(held for _, held in self.pieces))
            self.pieces.clear()

    def text(self, *streams: int) -> str:
        return from_bytes(b"".join(piece for stream, piece in self.pieces if stream in streams))


def wrap(
    command: Annotated[list[str], typer.Argument(help="The program and its arguments; no shell.")],
    output: FormatOption = Format.TEXT,
    raw: flags.Raw = False,
    no_omit: flags.NoOmit = False,
    max_inline_chars: flags.MaxInlineChars = None,
    max_capture_bytes: Annotated[
        int, typer.Option(min=1, help="In text, pass a larger output on unchanged.")
    ] = limits.MAX_INPUT_BYTES,
    tee: Annotated[
        bool, typer.Option("--tee", help="Also copy the output to standard error as it comes.")
    ] = False,
    store: flags.Store = False,
    store_dir: flags.StoreDir = "",
    trace: flags.Trace = False,
    no_stats: flags.NoStats = False,
    source: flags.Source = "",
) -> None:
    """Run a command, print the view of its output and exit with its status."""
    from tinyjuice.cli import child

    as_text = output is Format.TEXT
    capture = _Capture(max_capture_bytes if as_text else None, tee)
    try:
        status = child.run(command, None if raw and as_text else capture.take, merge=as_text)
    except child.StartError as error:
        refuse(f"cannot run {command[0]}: {error}", error.status)
    except BrokenPipeError:
        raise typer.Exit(_CLOSED_PIPE_STATUS) from None
    except OSError as error:
        refuse(f"cannot write the output: {error.strerror}")
    if as_text and (raw or capture.is_passing_on):
        child.exit_as(status)

    from tinyjuice.cli.tokenjuice import request, response

    original = capture.text(child.STDOUT, child.STDERR)
    call = {"toolName": "exec", "argv": command, "combinedText": original, "exitCode": status}
    options = flags.options(
        no_stats,
        raw=raw,
        noOmit=no_omit,
        maxInlineChars=max_inline_chars,
        store=store,
        storeDir=store_dir,
        trace=trace,
    )
    # The command has run and may not be repeatable, so no fault of ours may cost its output.
    try:
        asked = request.Request.model_validate({"input": call, "options": options})
        result = request.compress("wrap", asked)
        if result.reason == Reason.POLICY_BROKEN:
            print("tinyjuice: a policy file is broken; run `tinyjuice verify`", file=sys.stderr)
        text = result.text + "\n" * result.applied
        reply = {} if as_text else response.fields(asked, result)
    except Exception as error:
        print(f"tinyjuice: output left as it is: {error!r}", file=sys.stderr)
        text, reply = original, {"inlineText": original}
    if not as_text:
        parts = {"stdout": capture.text(child.STDOUT), "stderr": capture.text(child.STDERR)}
        text = json.dumps({"result": reply, "exitCode": status} | parts, indent=2) + "\n"
    try:
        _write(sys.stdout, to_bytes(text))
    except BrokenPipeError:
        pass
    except OSError as error:
        refuse(f"cannot write the output: {error.strerror}", status or 1)
    child.exit_as(status)
