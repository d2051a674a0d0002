"""The cheap facts about each host, by which a hook on a small output ends at once.

A host declares them in `adapters/NAME/__init__.py`, and `make index` copies them to `_index.py`.
"""

from tinyjuice import _index

# Hooks leave an output of fewer bytes than this alone, whatever a policy says.
HOOK_FLOOR = 512
# Room for the output's key and the fields that follow the output.
_ENVELOPE = 128
# A retrieval counts against the saving however small it is.
_RETRIEVAL = b" retrieve "
# The flag of a hook that looks at every read of a file.
READS = "--reads"


class Host:
    def __init__(
        self,
        output_key: bytes,
        saved_notices: tuple[bytes, ...],
        read_tools: tuple[bytes, ...],
        log_paths: tuple[bytes, ...],
        shell_hook: str | None,
    ) -> None:
        # Where the output starts in a payload. Only short fields may follow it.
        self.output_key = output_key
        # Text by which a short payload names a file that holds a long output.
        self.saved_notices = saved_notices
        # The host's tools for reading files, whose output is left alone without `READS`.
        self.read_tools = read_tools
        # Parts of a path that tell a file in which the host keeps another tool's output.
        self.log_paths = log_paths
        # A second hook, `NAME-X` in `X_hook.py`, that a shell runs with plain text as its payload.
        self.shell_hook = shell_hook

    def _is_plain_read(self, head: bytes) -> bool:
        """`head` is a payload up to its output."""
        spellings = (b'"tool_name":"%b"', b'"tool_name": "%b"')
        is_read = any(each % tool in head for tool in self.read_tools for each in spellings)
        return is_read and not any(part in head for part in self.log_paths)

    def needs_no_work(self, payload: bytes, flags: list[str] | tuple[str, ...] = ()) -> bool:
        if payload.startswith(b'{"request"'):
            return False
        start = payload.find(self.output_key)
        if self.read_tools and start >= 0 and self._is_plain_read(payload[:start]):
            # Even a short read may complete a file that the model has seen in part.
            return READS not in flags
        is_small = start >= 0 and len(payload) - start < HOOK_FLOOR + _ENVELOPE
        return is_small and not any(sign in payload for sign in (_RETRIEVAL, *self.saved_notices))


HOSTS = {name: Host(*facts) for name, facts in _index.HOSTS.items()}


def module_name(host: str, module: str) -> str:
    return f"tinyjuice.adapters.{host.replace('-', '_')}.{module}"


def hook_module(hook: str) -> str:
    """The module that answers `tinyjuice hook HOOK`."""
    if host := host_of_shell_hook(hook):
        return module_name(host, f"{HOSTS[host].shell_hook}_hook")
    return module_name(hook, "hook")


def host_of_shell_hook(hook: str) -> str | None:
    name, _, suffix = hook.rpartition("-")
    return name if name in HOSTS and HOSTS[name].shell_hook == suffix else None
