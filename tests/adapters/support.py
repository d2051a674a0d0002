"""Payloads that the real hosts sent, with a large output put in."""

import json
import random
import sys
from pathlib import Path

from tests.hosts.logs import pytest_log
from tests.support import cli
from tinyjuice import retrieve

LOG = pytest_log()


def recorded(name, **fields):
    payload = json.loads((Path(__file__).parent / "payloads" / f"{name}.json").read_text())
    return payload | {"cwd": str(Path.cwd())} | fields if isinstance(payload, dict) else payload


def reply(host, payload, *flags):
    done = cli("hook", host, *flags, stdin=json.dumps(payload))
    assert (done.returncode, done.stderr) == (0, "")
    return json.loads(done.stdout) if done.stdout else None


def original_of(view):
    return retrieve(view.rpartition(" retrieve ")[2].split()[0])


def varied_errors():
    """An output whose view takes all the room that it is given."""
    words = sorted(name for name in sys.stdlib_module_names if name.isalpha())
    chance = random.Random(1)
    return "".join(f"error: {' '.join(chance.sample(words, 9))}\n" for _ in range(1500))


def claude_code(output=LOG, command="pytest -v", name="bash_ok", **fields):
    payload = recorded(f"claude-code/{name}", tool_input={"command": command}, **fields)
    payload["tool_response"]["stdout"] = output
    return payload


def codex(output=LOG, command="pytest -v", name="post_bash_fail"):
    transcript = Path.home() / "rollout.jsonl"
    lines = recorded("codex/transcript_lines_fail")
    transcript.write_text("".join(f"{json.dumps(line)}\n" for line in lines))
    fields = {"tool_input": {"command": command}, "tool_response": output}
    return recorded(f"codex/{name}", transcript_path=str(transcript), **fields)


def gemini(output=LOG, command="pytest -v"):
    transcript = Path.home() / ".gemini/tmp/project/chats/session.jsonl"
    transcript.parent.mkdir(parents=True, exist_ok=True)
    calls = [
        {"name": "read_file", "args": {}, "status": "success"},
        {"name": "run_shell_command", "args": {"command": command}, "status": "scheduled"},
    ]
    transcript.write_text(json.dumps({"type": "gemini", "toolCalls": calls}) + "\n")
    payload = recorded("gemini/after_shell_fail", transcript_path=str(transcript))
    response = payload["tool_response"]
    response["llmContent"] = response["llmContent"].replace("out\nerr", output)
    return payload | {"tool_input": {"command": command}}


def copilot(output=LOG, command="pytest -v"):
    payload = recorded("copilot/post_bash_fail", toolArgs={"command": command})
    result = payload["toolResult"]
    result["textResultForLlm"] = result["textResultForLlm"].replace("err\nout", output)
    return payload


def opencode(output=LOG, command="pytest -v"):
    payload = recorded("opencode/after_bash_fail")
    payload["input"]["args"]["command"] = command
    payload["output"]["output"] = output
    return payload


def aider(output=LOG, command="pytest -v"):
    return {"command": command, "output": output, "exit_code": 1}


def pi(output=LOG, command="pytest -v", **fields):
    content = recorded("pi/bash_fail")["event"]["content"]
    content[0]["text"] = content[0]["text"].replace("1\n2\n3\n4\n5\noops\n", output)
    call = {"tool": "bash", "input": {"command": command}, "isError": True, "content": content}
    return {"host": "pi", "cwd": str(Path.cwd()), "tools": ["bash"], **call} | fields


def cline(output=LOG, command="pytest -v"):
    (item,) = recorded("cline/run_commands_fail")["result"]["output"]
    item |= {"query": command, "result": item["result"].partition("1\n")[0] + output}
    return {"host": "cline", "tool": "run_commands", "output": [item]}


def kilo(output=LOG, command="pytest -v"):
    payload = recorded("kilo/bash_fail", host="kilo")
    payload["input"]["args"]["command"] = command
    payload["output"]["output"] = output
    return payload


def openclaw(output=LOG, command="pytest -v", **fields):
    text = recorded("openclaw/exec_fail")["event"]["result"]["content"][0]["text"]
    call = {"tool": "exec", "command": command, "text": text.replace("1\n2\n3\n4\n5\noops", output)}
    return {"host": "openclaw", "canRetrieve": True, **call} | fields


def vibe(output=LOG, command="pytest -v"):
    (config := Path.home() / ".vibe/config.toml").parent.mkdir(exist_ok=True)
    config.write_text('[tools.bash]\nallowlist = ["tinyjuice retrieve"]\n')
    payload = recorded("vibe/bash_fail", tool_input={"command": command})
    payload["tool_output"]["stdout"] = output
    return payload


def hermes(output=LOG, command="pytest -v", backend="local"):
    payload = recorded("hermes/tool_result_fail", host="hermes", args={"command": command})
    result = json.loads(payload["result"]) | {"output": output}
    return payload | {"backend": backend, "result": json.dumps(result)}


PAYLOADS = {
    "claude-code": claude_code,
    "codex": codex,
    "gemini": gemini,
    "copilot": copilot,
    "opencode": opencode,
    "aider": aider,
    "pi": pi,
    "cline": cline,
    "kilo": kilo,
    "openclaw": openclaw,
    "vibe": vibe,
    "hermes": hermes,
}


def gemini_file(answer):
    return Path(answer["hookSpecificOutput"]["tailToolCallRequest"]["args"]["file_path"])


def gemini_view(answer):
    return gemini_file(answer).read_text("utf-8")
