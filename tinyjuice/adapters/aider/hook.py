"""Aider: output that the launcher, or a wrapped test or lint command, sends here."""

import shlex
import shutil
import sys

from tinyjuice.adapters import Json
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import view
from tinyjuice.base.call import Reader, ToolCall

NAME = "aider"
# What a command that `install aider` has wrapped runs.
WRAPPED = f"hook {NAME}-wrapped"
# Aider's model has no tools: the user types the footer's command, after this.
RUN = "/run "


def recognises(payload: Json) -> bool:
    return "command" in payload and "output" in payload


def answer(payload: Json, flags: Flags) -> Json | None:
    if WRAPPED in payload["command"]:  # its output has been here already
        return None
    call = call_of(payload["command"], payload.get("exit_code"), payload.get("cwd"))
    text = view(call.replace(output=payload["output"]))
    return None if text is None else {"output": text + "\n"}


def call_of(command: str, exit_code: int | None, cwd: str | None) -> ToolCall:
    is_on_path = shutil.which("tinyjuice") is not None
    program = "tinyjuice" if is_on_path else f"{shlex.quote(sys.executable)} -m tinyjuice"
    reader = Reader(program=RUN + program)
    return ToolCall(NAME, "", command=command, exit_code=exit_code, cwd=cwd, reader=reader)
