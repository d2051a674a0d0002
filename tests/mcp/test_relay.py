"""The proxy as a process: its pipes, its exit, and the server's."""

import io
import json
import os
import signal
import subprocess
import sys
import time
from pathlib import Path
from subprocess import PIPE

import pytest

from tests.mcp.support import LOG, blocks, call, line
from tests.support import TINYJUICE, cli, python
from tinyjuice.base import limits
from tinyjuice.mcp import relay
from tinyjuice.storage import store

TERMINATED = 1 if os.name == "nt" else -signal.SIGTERM
WAITS = "print(os.getpid(), flush=True); time.sleep(60)"


@pytest.fixture
def start():
    """Starts a proxy in front of a script, and gives it with the script's first line."""
    started = []

    def starting(script):
        command = [TINYJUICE, "mcp", "--", *python(script)]
        started.append(subprocess.Popen(command, stdin=PIPE, stdout=PIPE, start_new_session=True))
        return started[-1], started[-1].stdout.readline()

    yield starting
    for proxy in started:
        with proxy:
            proxy.kill()


def has_ended(pid):
    for _ in range(200):
        try:
            if Path(f"/proc/{pid}/stat").read_text().split()[2] == "Z":
                return True
        except (FileNotFoundError, ProcessLookupError):
            return True
        time.sleep(0.025)
    return False


def relayed(script, requests, replies):
    with subprocess.Popen(python(script), stdin=PIPE, stdout=PIPE) as server:
        return relay.Relay(server, requests, replies).run()


def test_any_bytes_pass_both_ways_with_the_servers_errors_and_status():
    sent = (
        b'banner\r\n\n\xff\x00\n[{"id":1}]\n{ "id":1.0 }\r\n' + b"x" * 2**20 + b"\n" * 99 + b"end"
    )
    server = python("sys.stdout.buffer.writelines(stdin); err(sys.argv[1].encode()); sys.exit(7)")
    done = cli("mcp", "--", *server, "--help", stdin=sent)
    assert (done.returncode, done.stderr) == (7, b"--help")
    assert done.stdout == sent


def test_a_line_past_the_limit_passes_whole_and_our_answer_waits_for_its_end(monkeypatch, tmp_path):
    monkeypatch.setattr(limits, "MAX_MCP_MESSAGE_BYTES", 1000)
    long = line(id=1, result={"content": blocks(LOG)})
    Path("start").write_bytes(long[:5500])
    Path("rest").write_bytes(long[5500:])
    out, retrieval = tmp_path / "out", call("tinyjuice_retrieve", 2, token=store.put("kept"))

    class Client:
        lines = iter([call("run"), retrieval, b"go on\n", b""])

        def readline(self, _):
            sent = next(self.lines)
            while sent is retrieval and out.stat().st_size < 5000:
                time.sleep(0.01)
            return sent

    script = "[(stdin.readline(), out(open(name, 'rb').read())) for name in ('start', 'rest')]"
    assert relayed(script, Client(), out.open("wb")) == 0
    first, second = out.read_bytes().splitlines(keepends=True)
    assert first == long and json.loads(second)["result"]["content"] == blocks("kept")


@pytest.mark.parametrize(
    ("handler", "status"),
    [("SIG_DFL", TERMINATED), pytest.param("SIG_IGN", -9, marks=pytest.mark.unix("signals"))],
)
def test_a_server_that_outstays_its_client_is_stopped(monkeypatch, handler, status):
    monkeypatch.setattr(relay, "GRACE_SECONDS", 0.3)
    script = f"import signal as s; s.signal(s.SIGTERM, s.{handler}); {WAITS}"
    with subprocess.Popen(python(script), stdin=PIPE, stdout=PIPE) as server:
        server.stdout.readline()
        assert relay.Relay(server, io.BytesIO(), io.BytesIO()).run() == status


def test_a_server_is_stopped_when_its_client_no_longer_reads(monkeypatch):
    monkeypatch.setattr(relay, "GRACE_SECONDS", 0.05)
    (requests, still_open), (unread, replies) = os.pipe(), os.pipe()
    os.close(unread)
    status = relayed(WAITS, os.fdopen(requests, "rb"), os.fdopen(replies, "wb"))
    os.close(still_open)
    assert status == TERMINATED


@pytest.mark.unix("signals")
def test_a_signal_reaches_the_server_whose_last_words_and_status_come_back(start):
    handler = r"lambda *_: (out(b'bye\n'), os._exit(5))"
    proxy, _ = start(f"import signal; signal.signal(signal.SIGTERM, {handler}); {WAITS}")
    proxy.stdin.write(call("tinyjuice_retrieve"))
    proxy.stdin.flush()
    assert b"not a token" in proxy.stdout.readline()
    proxy.terminate()
    assert (proxy.stdout.read(), proxy.wait(10)) == (b"bye\n", 5)


@pytest.mark.unix("signals")
@pytest.mark.parametrize("number", [15, 9], ids=["SIGTERM", "SIGKILL"])
def test_the_proxy_dies_of_the_signal_that_killed_the_server(start, number):
    proxy, pid = start(WAITS)
    os.kill(int(pid), number)
    assert proxy.wait(10) == -number


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux signals a process's children")
def test_the_server_does_not_outlive_a_killed_proxy(start):
    proxy, pid = start(WAITS)
    proxy.kill()
    assert has_ended(int(pid))


def test_the_proxy_ends_with_the_server_though_its_child_holds_the_pipe(start):
    child = f"subprocess.Popen({python('time.sleep(60)')}, stdout=sys.stdout)"
    proxy, pid = start(f"import subprocess; print({child}.pid); sys.exit(3)")
    try:
        assert proxy.wait(10) == 3
    finally:
        os.kill(int(pid), signal.SIGTERM)


def test_the_client_sees_the_end_of_the_servers_output(start):
    proxy, _ = start(r"out(b'hello\n'); os.close(1); stdin.read()")
    assert proxy.stdout.read() == b"" and proxy.poll() is None


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        (["--", "no-such-server"], 127, "cannot run no-such-server: "),
        (["npx", "-y", "server"], 2, "command after --"),
        (["--"], 2, "command after --"),
    ],
)
def test_a_wrong_command_line_is_explained(arguments, status, message):
    done = cli("mcp", *arguments)
    assert (done.returncode, done.stdout) == (status, "") and message in done.stderr
