"""Whether a command that lists paths may become a view."""

from tinyjuice import shell
from tinyjuice.base.reasons import Reason
from tinyjuice.shell import listings, signs


def judge(command: str) -> str:
    """That the listing is safe, or why it stays raw."""
    parsed = shell.read(command)
    if any(map(listings.runs_commands, parsed.commands)):
        return Reason.UNSAFE_INVENTORY
    if parsed.is_sequence:
        return Reason.SEQUENTIAL_INVENTORY
    if not listings.is_only_filtered(command):
        return Reason.UNSAFE_INVENTORY
    if not (scripts := listings.scripts_around(command)):
        return Reason.SEQUENTIAL_INVENTORY
    is_timed = any(stage.typed_name == "time" for stage in parsed.typed)
    # Importing bashlex takes longer than the rest of a hook, and plain words need no grammar.
    if len(parsed.commands) > 1 or signs.may_expand_in_braces(command) or is_timed:
        from tinyjuice.policies import syntax_tree

        if not all(map(syntax_tree.is_plain, scripts)):
            return Reason.UNSAFE_INVENTORY
    return Reason.SAFE_INVENTORY
