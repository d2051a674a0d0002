"""Ways into the product that many tests share."""

import io
import os
import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path
from unittest import mock

import pytest

from tinyjuice.base.call import Reader, ToolCall
from tinyjuice.cli import app
from tinyjuice.engine import pipeline

TINYJUICE = str(Path(sysconfig.get_path("scripts"), "tinyjuice" + sysconfig.get_config_var("EXE")))
# How a host runs the line of a hook.
SHELL = (
    [shutil.which("powershell"), "-NoProfile", "-Command"] if os.name == "nt" else ["/bin/sh", "-c"]
)


def cli(*arguments, stdin="", **options):
    """Run the installed program. Bytes in give bytes out."""
    is_text = isinstance(stdin, str)
    command = [TINYJUICE, *map(str, arguments)]
    # Not `text=True`, which on Windows would add a carriage return to each line of the input.
    data = stdin.encode() if is_text else stdin
    done = subprocess.run(command, input=data, capture_output=True, **options)
    if is_text:
        done.stdout, done.stderr = (
            stream.decode().replace("\r\n", "\n") for stream in (done.stdout, done.stderr)
        )
    return done


def cli_here(*arguments):
    """The same for a typed command, in this process: under Wine a new one takes a second."""
    out, err = (io.TextIOWrapper(io.BytesIO(), "utf-8", newline="\n") for _ in range(2))
    command = [TINYJUICE, *map(str, arguments)]
    with (
        mock.patch.multiple(sys, argv=command, stdout=out, stderr=err),
        pytest.raises(SystemExit) as end,
    ):
        app.main()
    printed = (stream.detach().getvalue().decode() for stream in (out, err))
    return subprocess.CompletedProcess(command, end.value.code, *printed)


def python(script):
    """A command that runs on every system, with `out` and `err` to write bytes at once."""
    start = "import os, sys, time; out, err = (lambda data, n=n: os.write(n, data) for n in (1, 2))"
    return [sys.executable, "-c", f"{start}; stdin = sys.stdin.buffer; {script}"]


def program(path, says):
    """Make a program, found by this name on PATH, that prints one line."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if os.name == "nt":
        path.with_suffix(".cmd").write_text(f"@echo {says}\n")
    else:
        path.write_text(f"#!/bin/sh\necho '{says}'\n")
        path.chmod(0o755)


def path_with_only(folder):
    """A PATH with nothing else on it but, on Windows, the shell that hooks run in."""
    shell = [os.path.dirname(SHELL[0])] if os.name == "nt" else []
    return os.pathsep.join([str(folder), *shell])


def call_of(output, command=None, host="generic", **fields):
    """A call from the fields of `ToolCall` and of its `Reader` alike."""
    reader = Reader(**{name: fields.pop(name) for name in vars(Reader()) if name in fields})
    return ToolCall(host, output, command=command, reader=reader, **fields)


def hook(output, command=None, **fields):
    """What a hook makes of `output`. A fault, which a real hook would hide, fails the test."""
    result = pipeline.process(call_of(output, command, **fields))
    assert not result.reason.startswith("fault"), result.reason
    return result
