"""What the MCP proxy adds to a call, as a ratio to the same call made directly in the same run.

    .venv/bin/python benchmarks/mcp_proxy.py

The server is on the official SDK and does no work, so a real call's ratio is lower.
"""

import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1]))

from tests.engine import samples

SERVER = """
from pathlib import Path
from mcp.server.mcpserver import MCPServer
server = MCPServer("bench")
server.tool(name="read_file")(lambda name: Path(name).read_text())
server.tool(name="run_tests")(lambda name: Path(name).read_text())
server.run()
"""
PAIRS = 200


def connect(process: subprocess.Popen[bytes]) -> Callable[..., tuple[float, bytes]]:
    def ask(method: str, **params: object) -> tuple[float, bytes]:
        request = json.dumps({"jsonrpc": "2.0", "id": 1, "method": method, "params": params})
        started = time.perf_counter()
        process.stdin.write(f"{request}\n".encode())
        process.stdin.flush()
        reply = process.stdout.readline()
        return time.perf_counter() - started, reply

    client = {"name": "bench", "version": "1"}
    ask("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)
    process.stdin.write(b'{"jsonrpc":"2.0","method":"notifications/initialized"}\n')
    ask("tools/list")
    return ask


def main() -> None:
    run = samples.pytest_run(random.Random(0), 600)[0]
    server = [sys.executable, "-c", SERVER]
    proxy = [sys.executable, "-m", "tinyjuice", "mcp", "--", *server]
    with tempfile.TemporaryDirectory() as home:
        options = {"cwd": home, "env": {"HOME": home, "PATH": os.defpath, "LANG": "C.UTF-8"}}
        options |= {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(server, **options) as one, subprocess.Popen(proxy, **options) as two:
            ends = connect(one), connect(two)
            print(f"Round trip through the proxy against a direct one, median of {PAIRS} pairs")
            for name, tool, output, is_view in (
                ("400 bytes", "run_tests", run[:400], False),
                ("20 KB file read", "read_file", run, False),
                ("20 KB of pytest", "run_tests", run, True),
            ):
                Path(home, "out").write_text(output)
                ratios, added = [], []
                for _ in range(PAIRS):
                    (direct, _), (through, reply) = (
                        ask("tools/call", name=tool, arguments={"name": "out"}) for ask in ends
                    )
                    assert (b"[compact view]" in reply) == is_view and len(reply) > 400
                    ratios.append(through / direct)
                    added.append((through - direct) * 1000)
                ratio, milliseconds = statistics.median(ratios), statistics.median(added)
                print(f"  {name:<20}{ratio:>6.2f} times  (+{milliseconds:.1f} ms)")


if __name__ == "__main__":
    main()
