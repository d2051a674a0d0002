"""Whether a call's output may hold a secret. Such output is never stored, and so never cut."""

from tinyjuice.base.call import ToolCall
from tinyjuice.policies.secrecy import commands, names, shapes


def why_secret(call: ToolCall) -> str | None:
    """A reason in words that give nothing away, or None if the output may be stored."""
    if call.command and commands.prints_secrets(call.command):
        return "it prints secrets"
    if names.is_secret_tool(call.tool):
        return "the tool gives out secrets"
    # A glob's result is only names.
    if call.path and call.tool != "glob" and names.is_secret_path(call.path):
        return "its path holds secrets"
    if shapes.holds_credential(call.output):
        return "its output holds a credential"
    if shapes.quotes_secret_file(call.output):
        return "its output quotes a file of secrets"
    return None
