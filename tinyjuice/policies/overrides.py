"""Whether an `[[override]]` table matches a call."""

import os
from functools import cached_property

from tinyjuice import shell
from tinyjuice.base.call import ToolCall
from tinyjuice.policies.settings import Override, Settings
from tinyjuice.shell import folders, programs, scripts
from tinyjuice.shell.scripts import Run
from tinyjuice.shell.stage import Stage

_TOOL_ALIASES = {"bash": "shell", "exec": "shell"}


def apply(found: Settings, call: ToolCall) -> None:
    """Apply each override that matches the call, in order."""
    sure, wary = _Matcher(call, is_wary=False), _Matcher(call, is_wary=True)
    for override in found.overrides:
        if sure.matches(override):
            found.apply(override)
        elif override.effects.get("store") is False and wary.matches(override):
            # A leak cannot be undone, so this one effect also holds where the script only may run.
            found.apply(override.replace(effects={"store": False}))


class _Matcher:
    """One call. With `is_wary`, a script that it may run counts as one that it does run."""

    def __init__(self, call: ToolCall, is_wary: bool) -> None:
        self.call, self.is_wary = call, is_wary
        self.command, self.cwd = call.command or "", os.path.abspath(call.cwd or os.curdir)

    def matches(self, override: Override) -> bool:
        tools, commands, paths = override.tools, override.commands, override.paths
        return (
            (not tools or any(map(self._is_tool, tools)))
            and (not commands or any(self._has_command(glob, override.root) for glob in commands))
            and (not paths or any(self._has_path(glob, override.root) for glob in paths))
        )

    def _is_tool(self, glob: str) -> bool:
        glob, tool = glob.lower(), self.call.tool.lower()
        return _is_match(tool, glob) or tool == _TOOL_ALIASES.get(glob)

    def _has_command(self, glob: str, root: str | None) -> bool:
        words = _as_words(glob)
        if any(_starts(text, words, " ") for text in self._spellings):
            return True
        if starts := _scripts_in(glob):
            return any(self._runs_script(path, " ".join(rest), root) for path, *rest in starts)
        first, _, arguments = words.partition(" ")
        program = programs.name_of(first)
        return self.is_wary and any(
            _is_match(programs.name_of(run.path), program) and self._takes(run, arguments)
            for run in self._runs
        )

    def _has_path(self, glob: str, root: str | None) -> bool:
        is_named = any(_is_path(glob, path, root) for path in self._paths)
        return is_named or (_is_like_a_script(glob) and self._runs_script(glob, "", root))

    def _runs_script(self, glob: str, arguments: str, root: str | None) -> bool:
        if self.is_wary and scripts.runs_unnamed_script(self.command, self.cwd):
            return True
        return any(_is_script(glob, r, root) and self._takes(r, arguments) for r in self._runs)

    def _takes(self, run: Run, arguments: str) -> bool:
        """Whether its arguments start with these. When wary, others may stand between them."""
        if not self.is_wary:
            return not arguments or _starts(" ".join(run.arguments), arguments, " ")
        remaining = iter(run.arguments)
        return all(any(_is_match(word, glob) for word in remaining) for glob in arguments.split())

    @cached_property
    def _runs(self) -> list[Run]:
        if self.is_wary:
            # On Windows a path has backslashes, which the lexer takes for escapes.
            spellings = {self.command, self.command.replace("\\", "/")}
            return [run for one in spellings for run in scripts.possible_runs(one, self.cwd)]
        runs = set(scripts.runs(self.command, self.cwd))
        for run in [run for run in runs if os.path.isabs(run.path) and os.path.lexists(run.path)]:
            runs.add(run.replace(path=os.path.realpath(run.path)))
        return list(runs)

    @cached_property
    def _spellings(self) -> set[str]:
        """The whole command, and each in it with and without wrappers, folder and options."""
        found = {" ".join(self.command.split())} - {""}
        for step in folders.walk(self.command, self.cwd):
            argv, starts = step.stage.argv, shell.layers(step.stage.argv)
            inner = [argv[start:] for start in {0, *starts[:8], starts[-1]}]
            inner.append(scripts.started_by(shell.unwrap(step.stage)))
            for stage in map(Stage, filter(None, inner)):
                found |= {" ".join(stage.argv), " ".join((stage.program, *stage.argv[1:]))}
                found.add(" ".join((stage.name, *stage.arguments)))
                if stage.name != "git":
                    found.add(" ".join((stage.name, *stage.options.operands)))
        return found

    @cached_property
    def _paths(self) -> set[str]:
        """Absolute forms of the call's path and of each word of its command that could be one."""
        named = {folders.absolute(self.call.path, self.cwd)} if self.call.path else set()
        for step in folders.walk(self.command, self.cwd):
            argv = step.stage.argv
            words = [word.partition("=")[2] if word[:1] == "-" else word for word in argv[1:]]
            words += step.stage.input_files
            named |= {folders.absolute(word, step.folder) for word in words if word}
        return named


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


def _as_words(glob: str) -> str:
    """Spacing and quotes make no difference, as they make none to the shell."""
    typed = shell.read(glob).typed
    return " ".join(typed[0].argv if len(typed) == 1 else glob.split())


def _scripts_in(glob: str) -> list[tuple[str, ...]]:
    """Each script, with its arguments, that a `command` glob may name: `sh bin/x.sh all`."""
    typed = shell.read(glob).typed
    # A glob that sets a variable is meant only for the runs that set it.
    if len(typed) != 1 or shell.layers(typed[0].argv)[0]:
        return []
    inner = shell.unwrap(typed[0])
    wrappers = typed[0].argv[: -len(inner.argv)]
    if wrappers[-1:] == ("-m",) and inner.typed_name[:1].isidentifier():
        return [(file, *inner.argv[1:]) for file in scripts.files_of_module(inner.typed_name)]
    argv = scripts.started_by(inner) or inner.argv
    return [argv] if argv and _is_like_a_script(argv[0]) else []


def _is_like_a_script(glob: str) -> bool:
    """`bin/x` and `x.sh` are. `make` is not, and neither is `./*`, which would match any file."""
    return ("/" in glob or "." in glob) and any(map(str.isalnum, glob))


def _is_script(glob: str, run: Run, root: str | None) -> bool:
    if os.path.isabs(run.path) and _is_path(glob, run.path, root):
        return True
    # Where the folder is not known, the file's name decides, unless the glob does not give one.
    parts = _tidy(glob).split("/")
    pairs = zip(reversed(run.known_end), reversed(parts), strict=False)
    is_folder = glob.endswith(("/", "/*", "/**"))
    is_named = bool(run.known_end) and parts[-1][:1] not in "*?[" and not is_folder
    return is_named and all(_is_match(part, pattern) for part, pattern in pairs)


def _tidy(glob: str) -> str:
    """Without what makes no difference at its start and end, since it matches at any depth."""
    glob = folders.with_home(glob).replace("\\", "/")
    while glob.startswith(("./", "../", "**/")):
        glob = glob.partition("/")[2]
    return glob.removesuffix("/**").removesuffix("/*").rstrip("/")


def _is_path(glob: str, path: str, root: str | None) -> bool:
    """A relative glob matches at any depth under `root`, and a folder matches what it holds."""
    glob = _tidy(glob)
    if not os.path.isabs(glob):
        path = path.removeprefix(root) if root and path.startswith(root + os.sep) else path
        glob = f"*/{glob}"
    path = path.replace(os.sep, "/")
    if not glob.isascii():
        from unicodedata import normalize

        # macOS may spell an accent as a character of its own.
        glob, path = normalize("NFC", glob), normalize("NFC", path)
    return any(_starts(path, each, "/") for each in {glob, glob.replace("/**/", "/")})
