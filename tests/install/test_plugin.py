"""The JavaScript of the plugins, run in Node with stand-ins for the hook and for OpenCode."""

import json
import shutil
import subprocess

import pytest

from tests.support import python
from tinyjuice.install import commands, load
from tinyjuice.install.host import Scope

NODE = shutil.which("node")
pytestmark = pytest.mark.skipif(NODE is None, reason="needs Node.js")


@pytest.fixture
def run(project, monkeypatch):
    def run(hook, script):
        monkeypatch.setattr(commands, "argv", lambda *_, **__: hook)
        (path := project / "plugin.mjs").write_text(load("opencode").source(Scope.USER) + script)
        return json.loads(subprocess.check_output([NODE, path], timeout=20))

    return run


def test_the_context_changes_whenever_a_result_is_lost(run):
    echo = python("[out(b'{\"reply\": %b}\\n' % line.strip()) for line in stdin]")
    script = """
    const hooks = viewHooks({ directory: "." });
    const part = (id, time = {}, output = "text") =>
      ({ id, callID: id, state: { status: "completed", output, time } });
    async function step(callID, parts, laterPlugin = () => {}) {
      const messages = [{ info: { sessionID: "s", role: "user" }, parts }];
      await hooks["experimental.chat.messages.transform"]({}, { messages });
      laterPlugin(parts);
      const output = {};
      await hooks["tool.execute.after"]({ tool: "bash", sessionID: "s", callID }, output);
      return output.context;
    }
    console.log(JSON.stringify([
      await step("a", []),
      await step("b", [part("a")]),
      await step("pruned", [part("a", { compacted: 1 }), part("b")]),
      await step("undone", [part("b")]),
      await step("edited", [part("b"), part("undone")], (parts) => (parts[0].state.output = "")),
    ]));
    """
    first, second, *after_losses = run(echo, script)
    assert first == second
    assert len({first, *after_losses} - {None}) == 4


def test_openclaws_middleware_never_throws_nor_returns_a_malformed_result(project, monkeypatch):
    malformed = [NODE, "-e", "console.log(JSON.stringify({ reply: { text: 7 } }))"]
    monkeypatch.setattr(commands, "argv", lambda *_, **__: malformed)
    monkeypatch.setenv("OPENCLAW_BASH_MAX_OUTPUT_CHARS", "98000")
    source = load("openclaw").source(Scope.USER)
    (project / "plugin.mjs").write_text(source)
    script = """
    import plugin from "./plugin.mjs";
    let handle;
    const registerAgentToolResultMiddleware = (given) => (handle = given);
    plugin.register({ config: {}, on() {}, registerAgentToolResultMiddleware });
    const sound = { toolName: "exec", args: {}, result: { content: [{ text: "x" }] } };
    console.log(JSON.stringify([await handle(sound, {}), await handle(null), await handle(sound)]));
    """
    printed = subprocess.check_output([NODE, "--input-type=module", "-e", script], cwd=project)
    assert json.loads(printed) == [None] * 3
