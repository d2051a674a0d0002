"""One small module per host, over one shared pipeline."""

from typing import Any, Protocol

from tinyjuice.adapters.command import Flags

Json = dict[str, Any]


class Adapter(Protocol):
    """What `adapters/NAME/hook.py` provides.

    A plugin may ask for other things than a view, by a payload whose first key is "request".
    The module then also has `REQUESTS`, which maps each such name to a function like `answer`.
    """

    # The host's key in `hosts.HOSTS`.
    NAME: str

    def recognises(self, payload: Json) -> bool:
        """Whether this host sent the payload. Some hosts run each other's hooks."""

    def answer(self, payload: Json, flags: Flags) -> Json | None:
        """The reply, or None to leave the output alone. An exception leaves it alone too."""


class ShellAdapter(Protocol):
    """What the module of a host's `shell_hook` provides."""

    NAME: str

    def answer(self, payload: str, flags: Flags, /) -> str | None:
        """The text to print, if any."""
