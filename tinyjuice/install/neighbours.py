"""What the other files that a host loads hooks from mean for ours."""

from collections.abc import Iterable
from pathlib import Path

from tinyjuice.adapters.command import BOOTSTRAP
from tinyjuice.base.text import from_bytes
from tinyjuice.install import hook_table, settings
from tinyjuice.install.host import Finding, Status


def findings(host: str, paths: Iterable[Path], own: Path) -> list[Finding]:
    found = []
    for path in dict.fromkeys(paths):
        # In the home folder, the project's settings are the user's.
        if path.is_file() and path.resolve() != own.resolve():
            with settings.naming(path):
                text = from_bytes(path.read_bytes())
            found += hook_table.rivals_in(host, path, f"{path.name}\n{text}")
            if BOOTSTRAP in text or f"tinyjuice hook {host}" in text:
                message = f"installed twice, in {own} and {path}"
                found.append(Finding(host, Status.BROKEN, message, f"remove it from {path}"))
    return found
