"""Ageing in Claude Code, where a mod may answer a compaction in place of the summariser."""

import json

from tinyjuice import conversation
from tinyjuice.adapters import Json
from tinyjuice.adapters.claude_code import config, footer, tools
from tinyjuice.adapters.claude_code.rows import Rows
from tinyjuice.adapters.command import Flags
from tinyjuice.adapters.payloads import text_at
from tinyjuice.conversation import Agent, Moment, formats


def compaction(payload: Json, flags: Flags) -> Json | None:
    """The conversation's new rows, or why to skip the compaction. None lets the host summarise."""
    instructions = config.plain_instructions(text_at(payload, "instructions"))
    if payload["trigger"] == "precompute":
        # The host would prepare a summary ahead of time, and ageing will take its place.
        return {"skip": "tinyjuice will age instead"} if all(forecast(payload, flags)) else None
    if instructions == config.AGE_WHEN_COLD and not payload.get("is_cold"):
        return {"skip": "Nothing was aged: the cache is warm again."}
    moments = {config.AGE: Moment.ASKED, config.AGE_WHEN_COLD: Moment.COLD}
    moment = Moment.FULL if payload["trigger"] == "auto" else moments.get(instructions)
    if moment is None:
        return None
    history, agent = Rows(payload["rows"], payload["sent"]), _agent(payload, flags)
    outcome = conversation.age(history.messages(), agent, moment, payload.get("tokens"))
    if not outcome.applied:
        return None if moment is Moment.FULL else {"skip": outcome.message}
    rows = history.with_stubs(outcome.results, outcome.arguments)
    return {"rows": rows, "message": outcome.message}


def forecast(payload: Json, flags: Flags) -> tuple[int, bool]:
    """The tokens that ageing would free, or 0 if too few, and whether the policy wants it done."""
    messages, agent = formats.read(payload["sent"]).messages, _agent(payload, flags)
    outcome = conversation.forecast(messages, agent, payload.get("tokens"))
    return outcome.freed if outcome.is_worthwhile else 0, conversation.is_automatic(agent.cwd)


def renew(payload: Json) -> None:
    conversation.renew([json.dumps(payload["sent"])])


def refusal(payload: Json, flags: Flags) -> str | None:
    messages, agent = formats.read(payload["sent"]).messages, _agent(payload, flags)
    return conversation.refusal(messages, agent, payload["tool_name"], payload["tool_input"])


def _agent(payload: Json, flags: Flags) -> Agent:
    cwd = text_at(payload, "cwd")
    # A compaction does not name a sub-agent's type, so only its transcript can show a shell.
    asker = payload | {"agent_type": "unknown"} if payload.get("agent_id") else payload
    program = footer.retrieval_program(asker, flags, config.load())
    return Agent(
        config.NAME,
        lambda tool, inputs: tools.call_of(tool, inputs, cwd, flags, None),
        cwd,
        text_at(payload, "session_id"),
        program or flags.program,
        can_retrieve=program is not None,
        ages_writes=True,
    )
