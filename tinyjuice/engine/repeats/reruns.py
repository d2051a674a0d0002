"""Says which failures of a test run are new, gone or the same since its last run."""

from tinyjuice.storage.memory import Result
from tinyjuice.view.draft import Draft

_MAX_NAMES = 10


def compare(draft: Draft, fingerprint: str, earlier: list[Result]) -> None:
    last = next((result for result in earlier if result.fingerprint == fingerprint), None)
    if last is None or not last.failed_tests or draft.failed_tests is None:
        return
    before, now = set(last.failed_tests), set(draft.failed_tests)
    if not now:
        return  # The totals say it all.
    parts = [
        _named("new", [test for test in dict.fromkeys(draft.failed_tests) if test not in before]),
        # Not "fixed": a test that is no longer listed may not have run.
        _named("gone", [test for test in dict.fromkeys(last.failed_tests) if test not in now]),
        f"{len(now & before)} failed then too",
    ]
    note = f"[failed tests since this command's last run: {'; '.join(parts)}]"
    draft.preface(0, note, first=True)


def _named(state: str, tests: list[str]) -> str:
    names = f" ({', '.join(tests)})" if 0 < len(tests) <= _MAX_NAMES else ""
    return f"{len(tests)} {state}{names}"
