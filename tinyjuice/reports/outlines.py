"""The price of the profile `max` in a replay: how many outlined files the agent went on to need."""

import os
from collections.abc import Iterator
from dataclasses import dataclass, field

from tinyjuice.base.call import ToolCall
from tinyjuice.base.reasons import Reason
from tinyjuice.engine.reads import printed
from tinyjuice.policies import reads
from tinyjuice.reports import chart, names

# How Codex's patches name a file that they change.
_PATCHED = "*** Update File: "


@dataclass
class Outlined:
    path: str
    # What reading it again costs.
    tokens: int
    was_edited: bool = False
    # Whether one of the next calls typed a name that only the hidden lines held.
    held_name: bool = False

    @property
    def is_needed(self) -> bool:
        return self.was_edited or self.held_name


@dataclass
class Follower:
    """Follows the outlines of one model context."""

    # By a key that we pass to `names.Tracker.watch`, and get back in each `Use`.
    _files: dict[str, Outlined] = field(default_factory=dict)
    # Those that the agent has not needed so far.
    _unneeded: list[Outlined] = field(default_factory=list)

    def add(self, call: ToolCall, tokens: int) -> tuple[str, Outlined]:
        file, key = printed.single_file(call), str(len(self._files))
        self._files[key] = Outlined(file.path if file else "", tokens)
        self._unneeded.append(self._files[key])
        return key, self._files[key]

    def newly_needed(self) -> list[Outlined]:
        """The files that the agent has needed since this was last asked."""
        needed = [file for file in self._unneeded if file.is_needed]
        self._unneeded = [file for file in self._unneeded if not file.is_needed]
        return needed

    def see_use(self, use: names.Use) -> None:
        if use.hidden and use.key in self._files:
            self._files[use.key].held_name = True

    def see_typed(self, typed: str) -> None:
        for rest in typed.split(_PATCHED)[1:]:
            self._edited(rest.partition("\n")[0].strip())

    def see_call(self, call: ToolCall) -> None:
        if call.path and reads.why_tool_is_exact(call.tool) == Reason.EDIT_ECHO:
            self._edited(printed.located(call.path, call.cwd))

    def _edited(self, path: str) -> None:
        for file in self._files.values():
            if file.path == path or file.path.endswith(os.sep + path):
                file.was_edited = True


def figures(files: list[Outlined], saved: int) -> dict[str, int]:
    needed = [file for file in files if file.is_needed]
    return {
        "files": len(files),
        "edited": sum(file.was_edited for file in files),
        "held_a_name": sum(file.held_name for file in files),
        "needed": len(needed),
        "saved_if_needed_are_read_again": saved - sum(file.tokens for file in needed),
        "saved_if_all_are_read_again": saved - sum(file.tokens for file in files),
    }


def sentences(files: list[Outlined], saved: int, before: int) -> Iterator[str]:
    if not files:
        return
    found = figures(files, saved)
    left = [found[f"saved_if_{which}_are_read_again"] for which in ("needed", "all")]
    yield (
        f"{chart.count(len(files), 'file')} would have been outlined. The agent went on to need "
        f"{found['needed']:,}: it edited {found['edited']:,}, and used a hidden name from "
        f"{found['held_a_name']:,}."
    )
    yield (
        f"Reading each of those again, a turn each, would leave {left[0]:,} tokens saved "
        f"({left[0] / before:.1%}). Reading every outlined file again would leave {left[1]:,} "
        f"({left[1] / before:.1%})."
    )
