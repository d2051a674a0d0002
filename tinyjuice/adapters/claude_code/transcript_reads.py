"""A recorded Read of a file, as the hook of `install claude-code --reads` would have had it."""

import re
from dataclasses import replace

from tinyjuice.adapters.claude_code import file_reads
from tinyjuice.adapters.payloads import object_at
from tinyjuice.reports.transcripts.events import Returned

_NUMBERED_LINES = re.compile(r"(?m)(?:^ *[0-9]+(?:[\t→].*|$)\n?)++")


def hooked(result: Returned, inputs: object, response: object) -> Returned:
    """`response` is the tool's own, which a sub-agent's records lack."""
    if (found := _NUMBERED_LINES.search(result.shown)) is None:
        return result
    total = object_at(response, "file").get("totalLines", 0)
    call = file_reads.with_window(result.call, inputs, found[0].removesuffix("\n"), total)
    beside = result.shown[: found.start()] + result.shown[found.end() :] + file_reads.NOTE_HEADING
    return replace(result, hooked=(call.with_reader(context="main"),), beside=beside)
