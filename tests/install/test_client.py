"""The plugins' client in Node, with a stand-in for `tinyjuice hook HOST --lines`."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from tests.support import python
from tinyjuice.adapters.command import hook_argv
from tinyjuice.install.plugin import shared_code

NODE = shutil.which("node")
pytestmark = [pytest.mark.unix("needs Node"), pytest.mark.skipif(not NODE, reason="needs Node.js")]

# Runs each payload's `do`, then replies with its own process id and the payload's `say`.
STAND_IN = python(
    """import json
for line in stdin:
    payload, more = json.loads(line), {}
    exec(payload.get("do", ""))
    print(json.dumps({"reply": [os.getpid(), payload.get("say")], **more}), flush=True)"""
)


def start(script, hook=STAND_IN):
    head = f'const HOST = "pi", HOOK = {json.dumps(hook)};\n'
    Path("host.mjs").write_text(f"{head}{shared_code()}\n{script}")
    return subprocess.Popen([NODE, "host.mjs"], stdout=subprocess.PIPE)


def run(expression, hook=STAND_IN):
    """Its value. The host must then exit by itself."""
    host = start(f"console.log(JSON.stringify({expression}))", hook)
    return json.loads(host.communicate(timeout=60)[0])


def ends(pid):
    for _ in range(300):
        state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True).stdout
        if state.strip()[:1] in (b"", b"Z"):
            return True
        time.sleep(0.05)
    return False


def test_one_child_serves_call_after_call_and_ends_with_the_host():
    text = "é🙂\n" * 100_000
    first, second = run(
        '[await askHook({}), await askHook({ say: "é🙂\\n".repeat(100000) })]',
    )
    assert second == [first[0], text]
    assert ends(first[0])


def test_a_plugin_that_is_loaded_again_uses_the_same_child():
    script = """
    export const pid = (await askHook({}))[0];
    const again = import.meta.url.endsWith("?again") ? undefined : import("./host.mjs?again");
    again?.then((copy) => console.log(copy.pid === pid));
    """
    assert start(script).communicate(timeout=60)[0] == b"true\n"


@pytest.mark.parametrize(
    "fault",
    ["os._exit(1)", "out(b'{ half'); os._exit(0)", "print('noise', flush=True)", "time.sleep(99)"],
)
def test_a_fault_costs_one_result_and_the_next_gets_a_new_child(fault):
    failing = f"await askHook({{ do: {fault!r} }}, 1000)"
    asks = f"await askHook({{}}), {failing}, await askHook({{ say: 1 }})"
    (before, _), failed, (after, said) = run(f"[{asks}]")
    assert failed is None and said == 1 and after != before
    assert ends(before)


def test_a_missing_hook_gives_no_reply():
    asks = '[await askHook({ output: "x".repeat(1e6) }), await askHook({})]'
    assert run(asks, ["/gone/python"]) == [None, None]


@pytest.mark.parametrize(
    "change",
    [
        "process.kill(pid, 'SIGKILL'), await new Promise((done) => setTimeout(done, 500))",
        "process.env.TINYJUICE_PROFILE = 'off'",
        "process.chdir('..')",
        "await askHook({ do: 'more = dict(last=True)' })",
    ],
)
def test_a_child_that_is_gone_or_out_of_date_costs_no_result(change):
    asks = f"async ([pid]) => ({change}, [pid, await askHook({{ say: 1 }})])"
    before, (after, said) = run(f"await askHook({{}}).then({asks})")
    assert said == 1 and after != before and ends(before)


def test_a_payload_that_a_stale_child_refuses_goes_to_a_new_one():
    stale = "`more = dict(stale=True, last=True) if os.getpid() == ${pid} else {}`"
    asks = f"async ([pid]) => [pid, await askHook({{ say: 1, do: {stale} }})]"
    before, (after, said) = run(f"await askHook({{}}).then({asks})")
    assert said == 1 and after != before


def test_parallel_calls_neither_mix_nor_wait_for_a_long_one():
    # The long one ends only after all the others have.
    wait = "while not os.path.exists('done'): time.sleep(0.01)"
    host = start(f"""
    const long = askHook({{ say: "long", do: {wait!r} }});
    const short = await Promise.all([...Array(8).keys()].map((say) => askHook({{ say }})));
    await askHook({{ do: "open('done', 'w')" }});
    console.log(JSON.stringify([await long, ...short, await askHook({{ say: "last" }})]));
    setInterval(() => {{}}, 1000);
    """)
    with host:
        try:
            pids, said = zip(*json.loads(host.stdout.readline()), strict=True)
            assert list(said) == ["long", *range(8), "last"]
            assert all(map(ends, set(pids) - {pids[-1]}))
            os.kill(pids[-1], 0)
        finally:
            host.kill()


def test_the_real_child_opens_no_socket_and_ends_when_its_host_is_killed():
    script = """
    await askHook({ content: "x".repeat(2000) });
    console.log(idleChild.started.pid);
    setInterval(() => {}, 1000);
    """
    with start(script, hook_argv("pi")) as host:
        pid = int(host.stdout.readline())
        opened = {path.name: os.readlink(path) for path in Path(f"/proc/{pid}/fd").glob("*")}
        host.kill()
    # Node's pipes are pairs of Unix sockets.
    assert len({target for target in opened.values() if target.startswith("socket:")}) <= 2
    assert ends(pid)
