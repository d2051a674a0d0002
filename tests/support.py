"""Ways into the product that many tests share."""

import subprocess
import sys
from pathlib import Path

from tinyjuice.adapters import pipeline
from tinyjuice.call import ToolCall

TINYJUICE = str(Path(sys.executable).with_name("tinyjuice"))


def cli(*arguments, stdin="", **options):
    """Run the installed program. Bytes in give bytes out."""
    text = isinstance(stdin, str)
    command = [TINYJUICE, *map(str, arguments)]
    return subprocess.run(command, input=stdin, capture_output=True, text=text, **options)


def hook(output, command=None, **fields):
    """What a hook makes of `output`. A fault, which a real hook would hide, fails the test."""
    result = pipeline.process(ToolCall(host="generic", output=output, command=command, **fields))
    assert not result.reason.startswith("fault"), result.reason
    return result
