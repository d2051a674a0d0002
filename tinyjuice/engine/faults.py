"""A hook's fault is entered in the ledger for `doctor`, unless a policy turns the ledger off."""

import contextlib


def record(host: str, reason: str, cwd: str | None = None) -> None:
    """Without the call's `cwd`, the policy is that of the hook's own folder. Never raises."""
    from tinyjuice.storage import ledger

    # The fault may lie in reading the policy. Then the user's choice cannot be known.
    with contextlib.suppress(Exception):
        from tinyjuice.policies import settings

        if not settings.load(cwd).values.ledger:
            return
    ledger.record_fault(host, reason)
