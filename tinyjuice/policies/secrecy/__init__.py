"""Keeps secrets off the disk.

Output that is secret as a whole is not stored, and so not cut. Other output is stored with the
values of its secrets masked (`masking.py`), and its view shows the lines that hold them.
"""

from tinyjuice.base.call import ToolCall
from tinyjuice.base.text import strip_colour
from tinyjuice.policies.secrecy import commands, masking, names, shapes


def why_secret(call: ToolCall) -> str | None:
    """Why none of the output may be stored, in words that give nothing away."""
    if call.command and commands.prints_secrets(call.command):
        return "it prints secrets"
    if names.is_secret_tool(call.tool):
        return "the tool gives out secrets"
    # A glob's result is only names.
    if call.path and call.tool != "glob" and names.is_secret_path(call.path):
        return "its path holds secrets"
    # One half of a pair of keys has a known shape, and the other may stand near it with no label.
    if shapes.holds_credential(call.output):
        return "its output holds a credential"
    return None


def keeps_off_disk(call: ToolCall) -> bool:
    """Whether the output must not be written to disk as it is, nor any view of it."""
    return bool(why_secret(call)) or _has_secret_value(call.output)


def holds_secret(text: str) -> bool:
    """The same for a text alone."""
    return shapes.holds_credential(text) or _has_secret_value(text)


def _has_secret_value(text: str) -> bool:
    # A view of ours may show a value apart from its label, and then only its note tells.
    return masking.NOTE in text or any(masking.spans_in(strip_colour(text)))
