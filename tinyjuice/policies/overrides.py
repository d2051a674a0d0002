"""Whether an `[[override]]` table matches a call."""

import os

from tinyjuice import shell
from tinyjuice.base.call import ToolCall
from tinyjuice.policies.settings import Override
from tinyjuice.shell import reach
from tinyjuice.shell.stage import Stage

_TOOL_ALIASES = {"bash": "shell", "exec": "shell"}


def matches(override: Override, call: ToolCall) -> bool:
    commands, tools, paths = (_globs(override, key) for key in ("command", "tool", "path"))
    if tools and not any(_is_tool(glob.lower(), call.tool.lower()) for glob in tools):
        return False
    if commands:
        spellings = _spellings(call.command or "")
        if not any(_starts(text, _as_words(glob), " ") for glob in commands for text in spellings):
            return False
    if paths:
        named = _paths_named(call)
        return any(_is_path(glob, path, override.root) for glob in paths for path in named)
    return True


def _globs(override: Override, key: str) -> list[str]:
    given = override.table.get(key, [])
    return [given] if isinstance(given, str) else given


def _is_match(text: str, glob: str) -> bool:
    # Compiling a pattern is slow, and a glob's plain parts rule out most texts.
    plain = glob.partition("[")[0].replace("?", "*").split("*")
    if not text.startswith(plain[0]) or not all(part in text for part in plain):
        return False
    from fnmatch import fnmatchcase

    return fnmatchcase(text, glob)


def _starts(text: str, glob: str, separator: str) -> bool:
    """Whether `glob` matches all of `text`, or its start up to a separator."""
    text, start = text + separator, glob + separator
    return text.startswith(start) or _is_match(text, f"{start}*")


def _is_tool(glob: str, tool: str) -> bool:
    return _is_match(tool, glob) or tool == _TOOL_ALIASES.get(glob)


def _as_words(glob: str) -> str:
    """Spacing and quotes make no difference, as they make none to the shell."""
    typed = shell.read(glob).typed
    return " ".join(typed[0].argv if len(typed) == 1 else glob.split())


def _stages(command: str) -> list[Stage]:
    reached = reach.of(command)
    return [*reached.typed, *(stage for pipeline in reached.pipelines for stage in pipeline)]


def _spellings(command: str) -> set[str]:
    """The whole command, and each one in it with and without its wrappers and folder."""
    found = {" ".join(command.split())} if command else set()
    for stage in _stages(command):
        starts = shell.layers(stage.argv)
        for start in {0, *starts[:8], starts[-1]}:
            inner = Stage(stage.argv[start:])
            found |= {" ".join(inner.argv), " ".join((inner.program, *inner.argv[1:]))}
            if arguments := shell.git_arguments(inner):
                found.add(" ".join(("git", *arguments)))
    return found


def _paths_named(call: ToolCall) -> set[str]:
    """Absolute forms of the call's path and of each word of its command that could be one."""
    folder = os.path.abspath(call.cwd or os.curdir)
    named = {_absolute(call.path, folder)} if call.path else set()
    for stage in _stages(call.command or ""):
        words = [word.partition("=")[2] if word[:1] == "-" else word for word in stage.argv[1:]]
        words += [file for operator, file in stage.redirects if operator == "<"]
        named |= {_absolute(word, folder) for word in words if word}
        if stage.typed_name in ("cd", "pushd") and words and len(folder) < 4096:
            folder = _absolute(words[-1], folder)
    return named


def _absolute(path: str, folder: str) -> str:
    return os.path.normpath(os.path.join(folder, _with_home(path)))


def _with_home(path: str) -> str:
    return os.path.expanduser(path) if path.startswith("~/") else path


def _is_path(glob: str, path: str, root: str | None) -> bool:
    """A relative glob matches at any depth under `root`, and a folder matches what it holds."""
    glob = _with_home(glob).replace("\\", "/").removeprefix("./").removeprefix("**/")
    glob = glob.removesuffix("/**").removesuffix("/*").rstrip("/")
    if not os.path.isabs(glob):
        path = path.removeprefix(root) if root and path.startswith(root + os.sep) else path
        glob = f"*/{glob}"
    path = path.replace(os.sep, "/")
    if not glob.isascii():
        from unicodedata import normalize

        # macOS may spell an accent as a character of its own.
        glob, path = normalize("NFC", glob), normalize("NFC", path)
    return any(_starts(path, each, "/") for each in {glob, glob.replace("/**/", "/")})
