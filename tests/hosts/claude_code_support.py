"""What the tests on the real Claude Code share."""

import json

from tests.hosts.common import footer_command
from tests.hosts.harness.claude_code import Call

RETRIEVE = Call("Bash", lambda texts: {"command": footer_command(texts[-1])})


def bash(command):
    return Call("Bash", {"command": command})


def configure(home, **settings):
    (home / ".claude").mkdir(exist_ok=True)
    (home / ".claude/settings.json").write_text(json.dumps(settings))
