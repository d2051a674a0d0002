"""Whether the agent that made a call surely has `read_file`, by Gemini's flags and transcript.

A sub-agent has tools of its own, and its payloads look like its parent's. But the parent's
transcript lists the calls that the parent is waiting for.
"""

import json
import os

from tinyjuice.adapters import Json, ancestors
from tinyjuice.adapters.gemini.settings import READER, SHELL
from tinyjuice.adapters.payloads import read_tail, text_at

# Tools that start no sub-agent, beside those of MCP servers.
_PLAIN_TOOLS = (
    *(READER, SHELL, "grep_search", "glob", "list_directory", "read_many_files", "replace"),
    *("write_file", "write_todos", "update_topic", "web_fetch", "google_web_search"),
)
_POLICY_FLAGS = ("--policy", "--admin-policy", "--adminPolicy")


def has_reader(transcript: str, tool: str, inputs: object) -> bool:
    if not os.path.isfile(transcript):
        return False
    lines = [line for line in read_tail(transcript)[0].split(b"\n") if b'"toolCalls"' in line]
    if not lines or not _awaits(_calls_in(lines[-1]), tool, inputs):
        return False
    if (words := ancestors.command_words()) is not None:
        return not any(word.startswith(_POLICY_FLAGS) for word in words)
    # A policy on the command line cannot be ruled out, so the tool must have been seen to work.
    calls = (call for line in lines if READER.encode() in line for call in _calls_in(line))
    return any(call["name"] == READER and call["status"] == "success" for call in calls)


def _calls_in(line: bytes) -> list[Json]:
    try:
        calls: list[Json] = json.loads(line).get("toolCalls", [])
    except ValueError:  # the tail may start inside a line
        return []
    return calls


def _awaits(calls: list[Json], tool: str, inputs: object) -> bool:
    """Whether the parent waits for this call, and for no sub-agent that could have made it."""
    pending = [call for call in calls if call["status"] not in ("success", "error", "cancelled")]
    asked = text_at(inputs, "command", "pattern")
    return any(
        call["name"] == tool and text_at(call["args"], "command", "pattern") == asked
        for call in pending
    ) and all(call["name"] in _PLAIN_TOOLS or call["name"].startswith("mcp_") for call in pending)
