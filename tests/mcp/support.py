"""Messages of the protocol, and a long result to put in them."""

import json
import re

LOG = "".join(f"test_shop.py::test_{n} PASSED\n" for n in range(300))
ROWS = [{"id": n, "status": "failed" if n == 177 else "paid"} for n in range(300)]


def line(**fields):
    return json.dumps({"jsonrpc": "2.0", **fields}).encode() + b"\n"


def call(name, id=1, **arguments):
    return line(id=id, method="tools/call", params={"name": name, "arguments": arguments})


def blocks(*texts):
    return [{"type": "text", "text": text} for text in texts]


def footer_of(view):
    """The tool and the token that a view names."""
    return re.search(r'call the tool (\S+) with token "(\d+)"\Z', view).groups()
