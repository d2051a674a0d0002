"""Other programs that rewrite the same output, and second copies of our hook."""

import re
from pathlib import Path

from tinyjuice.adapters.command import BOOTSTRAP
from tinyjuice.base.text import from_bytes
from tinyjuice.install import settings
from tinyjuice.install.host import Finding, Status
from tinyjuice.install.installer import Installer

# Programs that are known to rewrite tool output, or the commands that print it.
_RIVALS = re.compile(r"\b(tokenjuice|rtk|headroom|lean-ctx|context-mode)\b")


def named_in(host: str, path: Path, text: str) -> list[Finding]:
    return [
        Finding(
            host,
            Status.BROKEN,
            f"{name} rewrites the same output, so the model may get its version and not ours",
            f"keep one of the two: remove {name} from {path}, or `tinyjuice uninstall {host}`",
        )
        for name in sorted(set(_RIVALS.findall(text)))
    ]


def among_neighbours(host: Installer) -> list[Finding]:
    """What the files beside ours hold."""
    found, own = [], {path.resolve() for path in host.paths().values()}
    matches = (folder.glob(pattern) for folder in host.folders() for pattern in host.neighbours)
    for path in sorted({path.resolve() for paths in matches for path in paths} - own):
        with settings.naming(path):
            text = from_bytes(path.read_bytes()) if path.is_file() else ""
        found += named_in(host.name, path, f"{path.name}\n{text}")
        if BOOTSTRAP in text or f"tinyjuice hook {host.name}" in text:
            message = f"installed twice: {path} has our hook too"
            found.append(Finding(host.name, Status.BROKEN, message, f"remove it from {path}"))
    return found
