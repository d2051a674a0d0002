"""The checks that hold for every host: the store, policy, rules, and what the ledger shows."""

import os
from collections.abc import Iterator

from tinyjuice import policies
from tinyjuice.base.reasons import Reason
from tinyjuice.install.host import Finding, Status
from tinyjuice.policies import settings
from tinyjuice.rules import checks, layers
from tinyjuice.storage import ledger, store

_VERIFY = "correct the file, and check it with `tinyjuice verify`"
_FAULT_FIXES = {
    Reason.PAST_LIMIT: "none needed: such output reaches the model unchanged",
    Reason.STORE_FAILED: "free space for the store, or set TINYJUICE_CCR_DIR",
    Reason.FAULT: "the output went through unchanged; if it recurs, upgrade tinyjuice or report it",
}


def findings() -> list[Finding]:
    cwd = os.getcwd()
    claims = ledger.recent_failed_claims()
    return [
        _store(),
        *(list(_policy(cwd)) or [Finding("policy", Status.OK, "valid")]),
        *(list(_rules(cwd)) or [Finding("rules", Status.OK, "valid")]),
        *(Finding("faults", Status.WARNING, line, _fix(line)) for line in ledger.recent_faults()),
        *([Finding("audit", Status.OK, claims)] if claims else []),
    ]


def keeps_ledger() -> bool:
    return settings.load(os.getcwd()).values.ledger


def _store() -> Finding:
    folder = store.folder()
    try:
        store.probe()
    except OSError as error:
        message = f"{folder} cannot be written ({error.strerror}), so no output is shortened"
        fix = "make it writable, or set TINYJUICE_CCR_DIR to a folder that is"
        return Finding("store", Status.BROKEN, message, fix)
    return Finding("store", Status.OK, f"{folder} is writable")


def _policy(cwd: str) -> Iterator[Finding]:
    for problem in policies.problems(cwd):
        yield Finding("policy", Status.BROKEN, problem, "correct it, then run `tinyjuice verify`")
    in_force = settings.load(cwd)
    if key := in_force.turned_off_by:
        message = f"{in_force.sources[key]} turns tinyjuice off here"
        is_switched = in_force.sources[key] == settings.OFF_SOURCE
        undo = "run `tinyjuice on`" if is_switched else f"remove `{key}`"
        yield Finding("policy", Status.WARNING, message, f"{undo} if that is not meant")
    for note in in_force.skipped + in_force.waiting:
        yield Finding("policy", Status.WARNING, note)


def _rules(cwd: str) -> Iterator[Finding]:
    for folder in layers.folders(cwd):
        checked, notice = checks.examine(folder)
        for file in checked:
            for status, texts in ((Status.BROKEN, file.errors), (Status.WARNING, file.warnings)):
                yield from (Finding("rules", status, f"{file.path}: {t}", _VERIFY) for t in texts)
        if notice:
            yield Finding("rules", Status.WARNING, notice)


def _fix(fault: str) -> str:
    fixes = (fix for kind, fix in _FAULT_FIXES.items() if f": {kind}" in fault)
    return next(fixes, "make that folder readable, or remove it")
