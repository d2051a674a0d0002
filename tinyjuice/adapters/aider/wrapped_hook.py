"""The filter in a test or lint command that `install aider` has wrapped.

A shell writes the payload: exit code, command, linted file and output, with NULs between them.
The reply is the bare view.
"""

import os
import re
import shlex

from tinyjuice.adapters.aider.hook import call_of
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import view

NAME = "aider-wrapped"


def answer(payload: str, flags: Flags) -> str | None:
    exit_code, command, linted, output = payload.split("\0", 3)
    if exit_code == "0":  # Aider sends the model only what failed
        return None
    call = call_of(command, int(exit_code), os.getcwd())
    if linted:
        # Aider shows the source around each FILE:LINE that it finds, so a view must keep them all.
        place = re.compile(rf"\b{re.escape(linted)}:(\d+)\b")
        lines = set(place.findall(output))
        call = call.replace(command=f"{command} {shlex.quote(linted)}")
        call = call.with_reader(fits=lambda text: lines.issubset(place.findall(text)))
    return view(call.replace(output=output))
