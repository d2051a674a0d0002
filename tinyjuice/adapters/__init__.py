"""One folder per host, over one shared pipeline."""

from typing import Any, Protocol

from tinyjuice.adapters.command import Flags

Json = dict[str, Any]


class HostFolder(Protocol):
    """What `adapters/HOST/__init__.py` provides: the cheap facts about a host.

    `SAVED_NOTICES`, `READ_TOOLS` and `LOG_PATHS` are optional. `hosts.Host` explains them and
    `OUTPUT_KEY`; run `make index` after changing one. Hosts are listed by their `ORDER`.

    If that file lists hooks by event, `EVENT` names the one that follows a tool. A host that may
    skip a hook in that file adds `is_personal_hook_on() -> bool`.
    """

    OUTPUT_KEY: bytes
    # The path of the user's own hook, from `config_dir`.
    HOOK_FILE: str

    def config_dir(self) -> str:
        """The folder of the user's settings."""


def folder_of(host: str) -> HostFolder:
    folder: HostFolder = __import__(f"{__name__}.{host.replace('-', '_')}", fromlist=["HOOK_FILE"])
    return folder


class Adapter(Protocol):
    """What `adapters/NAME/hook.py` provides.

    Some hosts run each other's hooks. Our own plugins name their "host" in each payload; for any
    other host, the module has `recognises(payload) -> bool`.

    A plugin may ask for other things than a view, by a payload whose first key is "request".
    The module then also has `REQUESTS`, which maps each such name to a function like `answer`.
    """

    # The host's key in `hosts.HOSTS`.
    NAME: str

    def answer(self, payload: Json, flags: Flags) -> Json | None:
        """The reply, or None to leave the output alone. An exception leaves it alone too."""


class ShellAdapter(Protocol):
    """What the module of a host's `shell_hook` provides."""

    NAME: str

    def answer(self, payload: str, flags: Flags, /) -> str | None:
        """The text to print, if any."""
