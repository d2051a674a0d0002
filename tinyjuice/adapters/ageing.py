"""The requests of `ageing.js`, for hosts whose plugin repeats its choices in every request.

The host stores the choices with the conversation, so they follow a resume or a fork. Format 1 is
`{"version": 1, "results": {call: stub}, "arguments": {call: input}, "until": time}`. Signed
reasoning in messages up to `until` is left out, since the provider would refuse it after the edit.
"""

import json
from collections.abc import Callable, Iterator

from tinyjuice import conversation
from tinyjuice.adapters import Json
from tinyjuice.base.call import ToolCall
from tinyjuice.conversation import Agent, Call, Message, Moment, Result
from tinyjuice.conversation.model import Arguments
from tinyjuice.view import tokens

_NOTHING_KEPT: Json = {"version": 1, "results": {}, "arguments": {}}
# The longer of the lifetimes that providers usually give a prompt's cache.
_CACHE_SECONDS = 60 * 60
# OpenCode lets no plugin stop a summary, so we act at this share of the size that starts one.
_NEARLY_FULL = 0.85


def answer(
    payload: Json,
    host: str,
    call_of: Callable[[str, Arguments], ToolCall],
    program: str,
    can_retrieve: bool,
    summary_size: Callable[[Json], float | None] = lambda payload: None,
) -> Json | None:
    """`summary_size` gives the tokens at which the host summarises, if it does so unannounced."""
    request = payload["request"]
    if request == "renew":
        conversation.renew([json.dumps(payload["kept"])])
        return None
    if request == "moment":
        return _moment(payload, summary_size) if conversation.is_automatic(payload["cwd"]) else None
    kept, history = payload.get("kept") or _NOTHING_KEPT, payload["history"]
    messages, cwd, session = list(_as_sent(history, kept)), payload["cwd"], payload["session"]
    agent = Agent(host, call_of, cwd, session, program, can_retrieve=can_retrieve, ages_writes=True)
    if request == "refusal":
        call = payload["call"]
        return {"reason": conversation.refusal(messages, agent, call["tool"], call["arguments"])}
    outcome = conversation.age(messages, agent, Moment(payload["moment"]), _sent_tokens(history))
    if not outcome.applied:
        return {"message": outcome.message}
    choices = {
        "results": {**kept["results"], **outcome.results},
        "arguments": {**kept["arguments"], **outcome.arguments},
        "until": max(message["time"] for message in history),
    }
    return {"message": outcome.message, "kept": _NOTHING_KEPT | choices}


def _moment(payload: Json, summary_size: Callable[[Json], float | None]) -> Json | None:
    if payload["idleSeconds"] > _CACHE_SECONDS:
        return {"moment": Moment.COLD}
    full, sent = summary_size(payload), _sent_tokens(payload["latest"])
    return {"moment": Moment.FULL} if full and sent and sent >= _NEARLY_FULL * full else None


def _sent_tokens(history: list[Json]) -> int | None:
    """The provider's latest count, and an estimate of what has come since."""
    since = 0
    for message in reversed(history):
        since += sum(tokens.estimate(result["text"]) for result in message.get("results", ()))
        if message.get("tokens"):
            return int(message["tokens"]) + since
        since += tokens.estimate(message.get("text", ""))
    return None


def _as_sent(history: list[Json], kept: Json) -> Iterator[Message]:
    """The host's history with the stubs that the model already has."""
    for message in history:
        calls = [
            Call(call["id"], call["tool"], kept["arguments"].get(call["id"], call["arguments"]))
            for call in message.get("calls", ())
        ]
        if calls or message.get("text"):
            yield Message(message["role"], message.get("text", ""), calls)
        results = [
            Result(**result | {"text": kept["results"].get(result["id"], result["text"])})
            for result in message.get("results", ())
        ]
        if results:
            yield Message("user", results=results)
