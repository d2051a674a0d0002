"""Decides, for one tool call, whether its output stays raw and how it may be compressed."""

from typing import TYPE_CHECKING

from tinyjuice import shell
from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.record import Record
from tinyjuice.base.types import CompressOptions, ContentKind
from tinyjuice.engine.router import Plan
from tinyjuice.policies import keys, own_output, reads, secrecy, settings
from tinyjuice.policies.settings import Settings

if TYPE_CHECKING:
    from tinyjuice.view.job import MlCallback

_FILE_TEXT = (Reason.FILE_READ, Reason.EDIT_ECHO, Reason.RETRIEVAL)


class Decision(Record):
    plan: Plan
    # Why the output must stay as it is, if it must.
    raw_reason: Reason | None = None
    # A kind that the policy forces.
    kind: ContentKind | None = None
    # Whether lines that this model already has may become references. Together with a
    # `raw_reason` it is the only change allowed, which is what `repeat_reads` asks for.
    repeats: bool = True
    # Whether later results may refer back to this one.
    remembered: bool = True
    # Whether the call may be entered in the ledger.
    ledger: bool = True
    # Why the output may be compressed, when there is no `raw_reason`.
    open_reason: Reason | None = None
    # Set beside a `raw_reason` when the call reads or lists and also runs something else. Only a
    # report that identifies itself may then be compacted, and never these lines (counted from 0),
    # which are in the files that were read. A listing's lines are not known, so they are not here.
    exact_lines: frozenset[int] | None = None
    # Whether a long file that is read whole may become an outline.
    outlines: bool = False


def decide(call: ToolCall, base: Settings | None = None) -> Decision:
    """`base` stands in for the settings of the call's folder, and then no policy file is read."""
    in_force = settings_for(call, base)
    values = in_force.values
    own = own_output.reason(call)
    is_raw, reason = (True, own) if own else _verdict(call, in_force)
    is_stored = values["ccr_enabled"] and values.get("store", True)
    lossless = values["profile"] == "light" or not is_stored
    options = {key: values[key] for key in vars(keys.HOOK_OPTIONS)} | {"ccr_enabled": is_stored}
    callback = None if lossless else values["ml_callback"]
    plan = Plan(
        CompressOptions(**options),
        budget=values["budget"],
        max_chars=call.max_chars,
        lossless=lossless,
        program=call.program,
        cwd=call.cwd,
        ml_callback=(lambda text: _callback(callback)(text)) if callback else None,
    )
    is_max = values["profile"] == "max"
    may_repeat = not is_raw or (reason == Reason.FILE_READ and (is_max or values["repeat_reads"]))
    return Decision(
        plan,
        raw_reason=reason if is_raw else None,
        kind=ContentKind(values["kind"]) if "kind" in values else None,
        repeats=values["repeats"] and is_stored and may_repeat,
        remembered=values["repeats"] and is_stored and (not is_raw or reason in _FILE_TEXT),
        ledger=values["ledger"] and not (own and own_output.is_counted(call)),
        open_reason=None if is_raw else reason,
        exact_lines=_exact_lines(call, reason),
        outlines=is_max,
    )


def _exact_lines(call: ToolCall, reason: Reason) -> frozenset[int] | None:
    is_inspection = reason in (Reason.FILE_READ, Reason.SEQUENTIAL_INVENTORY)
    if not is_inspection or call.tool != "shell" or not shell.read(call.command or "").is_sequence:
        return None
    from tinyjuice.policies import mixed

    return mixed.exact_lines(call)


def problems(cwd: str | None) -> list[str]:
    """What is wrong with the policy in force in `cwd`, each with its file, key and fix."""
    found = settings.load(cwd)
    messages = found.problems + found.ignored
    if name := found.values["ml_callback"]:
        try:
            _callback(name)
        except Exception as error:  # importing runs the user's module, which may raise anything
            messages.append(
                f"{found.sources['ml_callback']}: `ml_callback` {name} cannot be loaded ({error});"
                " install its module beside tinyjuice, or remove the key"
            )
    return messages


def settings_for(call: ToolCall, base: Settings | None = None) -> Settings:
    """The folder's settings, with `raw`, `store`, `kind` and `budget` as they are for this call."""
    found = base or settings.load(call.cwd)
    if why := secrecy.why_secret(call):
        found.values["store"], found.sources["store"] = False, f"default: {why}"
    for override in found.overrides:
        from tinyjuice.policies import overrides

        if overrides.matches(override, call):
            settings.add_override(found, override)
    settings.add_typed_profile(found, call.command or "")
    return found


def _verdict(call: ToolCall, in_force: Settings) -> tuple[bool, Reason]:
    """Whether the output stays raw, and why or why not."""
    values, command = in_force.values, call.command or ""
    exact = reads.why_tool_is_exact(call.tool) or reads.why_exact(
        command, values["exact_logs"], call.output
    )
    if exact == Reason.RETRIEVAL:  # reports count these, whatever else is true
        return True, exact
    if in_force.problems:
        return True, Reason.POLICY_BROKEN
    if not values["router_enabled"]:
        return True, Reason.ROUTER_DISABLED
    if values["profile"] == "off":
        return True, Reason.PROFILE_OFF
    if values.get("raw"):
        return True, Reason.POLICY_OVERRIDE
    if exact:
        return True, exact
    return _listing_verdict(command, values["inventory"])


def _listing_verdict(command: str, mode: str) -> tuple[bool, Reason]:
    if mode in ("compact-all", "skip-file-content"):
        return False, Reason.NOT_A_READ
    if not shell.read(command).lists:
        return False, Reason.NOT_A_READ_OR_LISTING
    if mode == "skip-all":
        return True, Reason.INSPECTION
    from tinyjuice.policies import inventory

    reason = inventory.judge(command)
    return reason != Reason.SAFE_INVENTORY, reason


def _callback(name: str) -> "MlCallback":
    import pkgutil

    found: MlCallback = pkgutil.resolve_name(name)
    if not callable(found):
        raise TypeError("it is not a function")
    return found
