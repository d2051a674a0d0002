"""Decides, for one tool call, whether its output stays raw and how it may be compressed."""

import os

from tinyjuice import shell
from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.base.types import ContentHint, ContentKind
from tinyjuice.policies import reads, secrecy, settings
from tinyjuice.policies.keys import Values
from tinyjuice.policies.settings import Settings
from tinyjuice.policies.verdict import Asked, Compact, Mixed, Raw, Read, Verdict

_FILE_TEXT = (Reason.FILE_READ, Reason.EDIT_ECHO, Reason.RETRIEVAL)


def decide(call: ToolCall, asked: Asked | None = None) -> Verdict:
    asked = asked or Asked()
    # With the library's options, reads still stay exact and secrets off the disk.
    base = Settings(Values(inventory="compact-all")) if asked.options else None
    in_force = settings_for(call, base)
    values = in_force.values
    own = reads.why_own(call)
    is_raw, reason = (True, own) if own else _is_raw(call, in_force)

    may_store = values.ccr_enabled and values.store
    if (
        call.reader.takes_file
        and reason != Reason.RETRIEVAL
        and not own
        and (not may_store or secrecy.keeps_off_disk(call))
    ):
        is_raw, reason = True, Reason.NOT_FOR_DISK
    has_way_back = may_store and call.reader.can_retrieve
    lossless = asked.lossless or values.profile == "light" or not has_way_back
    options = asked.options or values.options
    is_max = values.profile == "max"
    may_repeat = not is_raw or (reason == Reason.FILE_READ and (is_max or values.repeat_reads))
    verdict = Raw(
        reason=reason,
        options=options.replace(
            ccr_enabled=options.ccr_enabled and has_way_back,
            code_enabled=options.code_enabled or asked.outline_code,
        ),
        hint=_hint(call, asked, in_force),
        budget=values.budget,
        lossless=lossless,
        repeats=values.repeats and may_store and may_repeat,
        remembered=values.repeats and may_store and (not is_raw or reason in _FILE_TEXT),
        ledger=values.ledger and asked.ledger and not (own and reads.is_counted(call)),
        masks_secrets=in_force.masks_secrets,
    )
    if not is_raw:
        callback = None if lossless else asked.ml_callback or values.ml_callback
        return Compact(**vars(verdict), classifier=asked.classifier, ml_callback=callback)
    if (exact_lines := _exact_lines(call, reason)) is not None:
        return Mixed(**vars(verdict), exact_lines=exact_lines)
    return Read(**vars(verdict), outlines=is_max) if reason == Reason.FILE_READ else verdict


def _hint(call: ToolCall, asked: Asked, in_force: Settings) -> ContentHint:
    extension = os.path.splitext(call.content_path)[1][1:] or None
    hint = asked.hint or ContentHint(call.mime, extension, call.tool, call.query)
    if hint.explicit is None and in_force.values.kind:
        return hint.replace(explicit=ContentKind(in_force.values.kind))
    return hint


def _exact_lines(call: ToolCall, reason: str) -> frozenset[int] | None:
    is_inspection = reason in (Reason.FILE_READ, Reason.SEQUENTIAL_INVENTORY)
    if not is_inspection or call.tool != "shell" or not shell.read(call.command or "").is_sequence:
        return None
    from tinyjuice.policies import mixed

    return mixed.exact_lines(call)


def problems(cwd: str | None) -> list[str]:
    """What is wrong with the policy in force in `cwd`, each with its file, key and fix."""
    found = settings.load(cwd)
    messages = found.problems + found.ignored
    if name := found.values.ml_callback:
        from tinyjuice.compressors import ml_text

        try:
            ml_text.load(name)
        except Exception as error:  # importing runs the user's module, which may raise anything
            messages.append(
                f"{found.sources['ml_callback']}: `ml_callback` {name} cannot be loaded ({error});"
                " install its module beside tinyjuice, or remove the key"
            )
    return messages


def settings_for(call: ToolCall, base: Settings | None = None) -> Settings:
    """The folder's settings, with `raw`, `store`, `kind` and `budget` as they are for this call."""
    found, command = base or settings.load(call.cwd), call.command or ""
    if why := secrecy.why_secret(call):
        found.put("store", False, f"default: {why}")
    if base is None and ("/" in command or "cd" in command or "pushd" in command):
        from tinyjuice.shell import scripts

        for folder in scripts.folders_used(command, os.path.abspath(call.cwd or os.curdir)):
            found.add_overrides_from(folder)
    if found.overrides:
        from tinyjuice.policies import overrides

        overrides.apply(found, call)
    found.apply_typed_profile(command)
    return found


def _is_raw(call: ToolCall, in_force: Settings) -> tuple[bool, str]:
    """Whether the output stays raw, and why or why not."""
    values, command = in_force.values, call.command or ""
    exact = reads.why_tool_is_exact(call.tool) or reads.why_exact(
        command, values.exact_logs, call.output
    )
    if exact == Reason.RETRIEVAL:  # first, so that reports count it even while tinyjuice is off
        return True, exact
    if in_force.problems:
        return True, Reason.POLICY_BROKEN
    if not values.router_enabled:
        return True, Reason.ROUTER_DISABLED
    if values.profile == "off":
        return True, Reason.PROFILE_OFF
    if values.raw:
        return True, Reason.POLICY_OVERRIDE
    if exact:
        return True, exact
    return _listing_verdict(command, values.inventory)


def _listing_verdict(command: str, mode: str) -> tuple[bool, str]:
    if mode in ("compact-all", "skip-file-content"):
        return False, Reason.NOT_A_READ
    if not shell.read(command).lists:
        return False, Reason.NOT_A_READ_OR_LISTING
    if mode == "skip-all":
        return True, Reason.INSPECTION
    from tinyjuice.policies import inventory

    reason = inventory.judge(command)
    return reason != Reason.SAFE_INVENTORY, reason
