"""Ageing: replacing a conversation's old tool results by stubs. See docs/ageing.md.

A host maps its messages to `Message`s, calls `age`, and applies the `Outcome` to its own history.
"""

from tinyjuice.conversation.ageing import age, forecast, is_automatic, renew
from tinyjuice.conversation.guards import refusal
from tinyjuice.conversation.model import Agent, Call, Message, Moment, Outcome, Result

__all__ = [
    "Agent",
    "Call",
    "Message",
    "Moment",
    "Outcome",
    "Result",
    "age",
    "forecast",
    "is_automatic",
    "refusal",
    "renew",
]
