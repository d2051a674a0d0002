"""What must hold of a parser for any bytes at all."""

import contextlib

# Each compressor, with a command that leads to it.
_COMMANDS = {
    "diff": "git diff",
    "search": "rg -n use",
    "log": "make test",
    "json": "./export",
    "listing": "find .",
    "mixed": "git diff; rg -n use",
}
TARGETS = (*_COMMANDS, "command")


def check(target, data):
    # Imported here, so that a fuzzer can instrument them first.
    from tinyjuice import limits, policies, rules, text
    from tinyjuice.call import ToolCall
    from tinyjuice.compressors import mixed, table
    from tinyjuice.shell import family
    from tinyjuice.view import audit, finish
    from tinyjuice.view.job import Job

    content = text.from_bytes(data)
    if target == "command":
        call = ToolCall("generic", "", command=content)
        policies.decide(call)
        family.of(call)
        rules.describe(content, None)
        return
    audit.RAISES = True
    compress = (mixed if target == "mixed" else table.load(target)).compress
    lines = text.visible_lines(content)
    # A small budget and cap, so that short inputs reach the code that cuts.
    for budget, cap in ((3000, None), (40, 400)):
        job = Job.of(content, command=_COMMANDS[target]).replace(budget=budget, max_chars=cap)
        with contextlib.suppress(limits.LimitError):
            if lines and (draft := compress(job)):
                view = finish.finish(draft, job)
                assert all(1 <= first <= last <= len(lines) for first, last in view.gaps)
                assert "[compact view]" not in view.body
