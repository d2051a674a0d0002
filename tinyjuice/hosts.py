"""The table of hosts. Every hook reads it, so it holds only cheap facts and imports nothing.

A line here stands for two modules with the host's name, which load only when they are needed:
`adapters/NAME.py` answers the host's payloads and `install/NAME.py` edits its settings.
`make lint` has mypy check both against their Protocols.
"""

# Hooks leave an output of fewer bytes than this alone, whatever a policy says.
HOOK_FLOOR = 512
# Room for the output's key and the fields that follow the output.
_ENVELOPE = 128
# A retrieval counts against the saving however small it is.
_RETRIEVAL = b" retrieve "
# The flag of a hook that looks at every read of a file.
READS = "--reads"


class Reads:
    """A host's tool for reading files, whose output is left alone without `READS`."""

    def __init__(self, tool: bytes, *log_paths: bytes) -> None:
        self._names = (b'"tool_name":"%b"' % tool, b'"tool_name": "%b"' % tool)
        # Parts of a path that tell a file in which the host keeps another tool's output.
        self._log_paths = log_paths

    def is_plain(self, head: bytes) -> bool:
        """`head` is a payload up to its output."""
        is_read = any(name in head for name in self._names)
        return is_read and not any(part in head for part in self._log_paths)


class Host:
    def __init__(
        self,
        output_key: bytes,
        *saved_notices: bytes,
        shell_hook: str | None = None,
        reads: Reads | None = None,
    ) -> None:
        # Where the output starts in a payload. Only short fields may follow it.
        self.output_key = output_key
        # Text by which a short payload names a file that holds a long output.
        self.saved_notices = saved_notices
        # A second hook, `NAME-SHELL_HOOK`, that a shell runs with plain text as its payload.
        self.shell_hook = shell_hook
        self.reads = reads

    def needs_no_work(self, payload: bytes, flags: list[str] | tuple[str, ...] = ()) -> bool:
        if payload.startswith(b'{"request"'):
            return False
        start = payload.find(self.output_key)
        if self.reads and start >= 0 and self.reads.is_plain(payload[:start]):
            # Even a short read may complete a file that the model has seen in part.
            return READS not in flags
        is_small = start >= 0 and len(payload) - start < HOOK_FLOOR + _ENVELOPE
        return is_small and not any(sign in payload for sign in (_RETRIEVAL, *self.saved_notices))


HOSTS = {
    "claude-code": Host(
        b'"tool_response"',
        b"persistedOutputPath",
        b"saved to",
        shell_hook="exit",
        reads=Reads(b"Read", b'.output"', b"tool-results"),
    ),
    "codex": Host(b'"tool_response"'),
    "gemini": Host(b'"tool_response"'),
    "opencode": Host(b'"output"', b"saved to"),
    "copilot": Host(b'"toolResult"', b"Saved to"),
    "aider": Host(b'"output"', shell_hook="wrapped"),
    "pi": Host(b'"content"', b'"saved"'),
    "cline": Host(b'"output"'),
    "kilo": Host(b'"output"', b"saved to"),
    "openclaw": Host(b'"text"'),
    "vibe": Host(b'"tool_output"'),
    "hermes": Host(b'"result"'),
}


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
