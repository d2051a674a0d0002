"""`tinyjuice hook HOST --lines` must answer as a fresh hook would. tests/install has its client."""

import contextlib
import json
import shutil
import subprocess
from pathlib import Path

import pytest

import tinyjuice
from tests.adapters import support
from tests.adapters.support import PAYLOADS, reply
from tests.hosts.common import prose
from tests.hosts.logs import pytest_log
from tests.support import cli_here, python
from tinyjuice.adapters import hook
from tinyjuice.adapters.command import hook_argv
from tinyjuice.adapters.pi import hook as pi
from tinyjuice.policies import keys

VIEWS = Path(__file__).parents[1] / "pinned_views"


@contextlib.contextmanager
def running(argv):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(argv, **pipes) as child:

        def ask(payload):
            line = payload if isinstance(payload, bytes) else json.dumps(payload).encode()
            child.stdin.write(line + b"\n")
            child.stdin.flush()
            return json.loads(child.stdout.readline())

        yield ask
    assert child.returncode == 0


@pytest.fixture
def warm():
    """Asks for a reply. Like the client, it starts a new process when one has ended."""
    with contextlib.ExitStack() as stack:
        children = {}

        def ask(host, payload):
            if host not in children:
                children[host] = stack.enter_context(running(hook_argv(host, "--lines")))
            answer = children[host](payload)
            if answer.get("last"):
                del children[host]
            return answer["reply"]

        yield ask


@pytest.mark.parametrize("host", ["claude-code", "opencode", "kilo", "pi", "cline", "openclaw"])
def test_a_host_gets_what_a_fresh_hook_gives_even_after_bad_lines(host, warm):
    for bad in (b"", b"null", b"\xff{", b"[" * 100_000, b'{"request": "unknown"}'):
        assert warm(host, bad) is None
    assert warm(host, PAYLOADS[host]("small")) is None
    payload = PAYLOADS[host](pytest_log() + "naïve 🙂 \u2028 \ud83d\r\n")
    assert warm(host, payload) == reply(host, payload) is not None


def test_no_view_depends_on_those_before_it(warm):
    firsts = {path.parent: path for path in sorted(VIEWS.glob("*/*.in"))}
    texts = [path.read_bytes().decode(errors="replace") for path in list(firsts.values())[::4]]
    payloads = [support.opencode(text, "./run") for text in texts]
    fresh = [reply("opencode", payload) for payload in payloads]
    assert sum(map(bool, fresh)) > 5
    assert [warm("opencode", payload) for payload in payloads + payloads[::-1]] == [
        *fresh,
        *fresh[::-1],
    ]


def test_off_a_policy_a_rule_and_trust_count_at_once(warm, project):
    def view(payload):
        # Checking a changed file may end the process. The second answer is from one that stays.
        first, second = (warm("opencode", payload) for _ in range(2))
        assert first == second == reply("opencode", payload)
        return first

    tests = support.opencode()
    assert view(tests)
    cli_here("off")
    assert not view(tests)
    cli_here("on")
    (policy := Path(keys.user_file())).parent.mkdir(parents=True, exist_ok=True)
    policy.write_text('profile = "off"')
    assert not view(tests)
    policy.write_text("")
    assert view(tests)

    report = support.opencode(f"{prose(project)[1]}done\n", "./report")
    report["output"]["metadata"]["exit"] = 0
    assert not view(report)
    rule = {"id": "ours/report", "family": "ours", "match": {"argv0": ["report"]}}
    (rules := project / ".tinyjuice/rules").mkdir(parents=True)
    (rules / "r.json").write_text(json.dumps(rule | {"filters": {"skipPatterns": [" "]}}))
    untrusted = view(report)
    assert cli_here("trust").returncode == 0
    assert view(report) not in (None, untrusted)
    (rules / "r.json").unlink()
    assert not view(report)


def serving(*statements):
    return [*python("; ".join((*statements, "from tinyjuice.entry import main", "main()"))), "hook"]


def test_after_an_upgrade_it_asks_for_a_new_process(project):
    ignored = shutil.ignore_patterns("fixtures")
    copy = shutil.copytree(Path(tinyjuice.__file__).parent, project / "tinyjuice", ignore=ignored)
    with running([*serving("sys.path.insert(0, os.getcwd())"), "pi", "--lines"]) as ask:
        assert ask(support.pi())["reply"]
        with (copy / "view/render.py").open("a") as module:
            module.write("# upgraded\n")
        assert ask(support.pi()) == {"stale": True, "last": True}


def _with_requests(**bodies):
    table = ", ".join(f"{name}=lambda payload, flags: {body}" for name, body in bodies.items())
    return "from tinyjuice.adapters.pi import hook", f"hook.REQUESTS = dict({table})"


def test_it_outlasts_a_fault_and_stray_printing_but_not_heavy_work():
    requests = _with_requests(
        fail="1 / 0",
        talk="print('noise', flush=True) or {'said': payload['content']}",
        work="next(None for _ in iter(int, 1) if time.process_time() > 1.5)",
    )
    with running([*serving(*requests), "pi", "--lines"]) as ask:
        assert ask({"request": "fail"})["reply"] is None
        assert ask({"request": "talk", "content": 1}) == {"reply": {"said": 1}, "last": False}
        assert ask({"request": "work"})["last"]


def test_a_deadline_ends_it_even_in_code_that_no_signal_stops():
    sooner = "from tinyjuice.base import limits; limits.HOOK_DEADLINE_SECONDS = 0.2"
    argv = [*serving(sooner, *_with_requests(hang="sum(range(10**15))")), "pi", "--lines"]
    done = subprocess.run(argv, input=b'{"request": "hang"}\n', capture_output=True, timeout=60)
    assert (done.returncode, done.stdout) == (1, b"")


def test_a_fresh_hook_takes_requests_too(monkeypatch):
    monkeypatch.setattr(pi, "REQUESTS", {"echo": lambda payload, _: payload}, raising=False)
    assert json.loads(hook.reply_to("pi", b'{"request": "echo"}', [])) == {"request": "echo"}
