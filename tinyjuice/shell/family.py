"""A name for a kind of tool call, such as `git diff`, that gives away none of its arguments."""

from tinyjuice import shell
from tinyjuice.base.call import ToolCall
from tinyjuice.shell.stage import Stage

UNKNOWN = "other"
COMPOUND = " (compound)"
_LONGEST_NAME = 64

_WITH_SUBCOMMANDS = """apt apt-get brew bun bundle cargo composer conda deno docker dotnet gem gh
    git glab go gradle gradlew helm kubectl mix mvn npm pip pip3 pnpm podman poetry ruff swift
    systemctl terraform tofu uv yarn"""
# A closed list, because `yarn NAME` and `git ALIAS` take words of the user's own.
_LISTED = """add api apply audit bench blame branch build check checkout ci clippy clone commit
    compile compose config describe diff doc events exec fetch fmt format get grep images init
    inspect install issue lint list log logs ls ls-files ls-tree merge mod mr outdated package pip
    plan pr ps pull push rebase reflog release remove repo restore run search shortlog show stash
    status sync tag test tree update upgrade validate verify vet view workflow worktree"""
SUBCOMMANDS = frozenset(_LISTED.split())
_OFTEN_WRAPPED = "eslint jest mypy playwright pyright pytest python python3 tsc unittest vitest"
_CHATTER = ("echo", "printf", "sleep", "mkdir", "test", "[", "[[")


def of(call: ToolCall) -> str:
    if call.command is None or call.tool != "shell":
        return _name(call.tool)
    parsed = shell.read(call.command)
    heads = [pipeline[0] for pipeline in parsed.pipelines]
    if not heads:
        return UNKNOWN
    head = next((head for head in heads if head.program not in _CHATTER), heads[0])
    return of_stage(head, call.command) + (COMPOUND if parsed.is_sequence else "")


def _name(word: str) -> str:
    is_plain = all(char.isalnum() or char in "._+-" for char in word)
    return word if is_plain and 0 < len(word) <= _LONGEST_NAME else UNKNOWN


def of_stage(command: Stage, source: str) -> str:
    """The family of one unwrapped stage of the command `source`."""
    program = command.program
    if program in _WITH_SUBCOMMANDS.split():
        words = command.arguments
        return f"{program} {words[0]}" if words and words[0] in SUBCOMMANDS else program
    if program in _OFTEN_WRAPPED.split():
        return program
    return _name(program) if program and _is_surely_a_program(command.argv[0], source) else UNKNOWN


def _is_surely_a_program(word: str, source: str) -> bool:
    """In `npx --token abc tool` an option that we do not know makes `abc` look like the program.

    The words of an array and the patterns of a `case` can be mistaken in the same way.
    """
    *before, _ = source.split(word)
    if not before or "=(" in before[0] or "case" in before[0].split():
        return False
    for text in before:
        last = text.replace("\\\n", " ").rstrip(" \t'\"").rpartition("\n")[2].split()[-1:]
        is_option = last and last[0].lstrip("'\"").startswith("-") and last[0][-1] not in ";&|"
        if is_option and last[0] not in ("--", "-m", "-c", "-lc"):
            return False
    return True
