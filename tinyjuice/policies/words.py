"""What one simple command's words and redirects say."""

from tinyjuice import shell
from tinyjuice.shell.lexer import Pipeline, Simple

FIND_RUNS = frozenset(("-exec", "-execdir", "-ok", "-okdir"))

_TO_FILE = frozenset((">", ">>", ">|", "1>", "1>>", "1>|", "&>", "&>>"))
_TERMINALS = ("/dev/std", "/dev/tty", "/dev/fd/", "/proc/", ">(")


def name_of(word: str) -> str:
    """A program's name without folder, `.exe` or letter case, as macOS and Windows take it."""
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def program_of(stage: Simple) -> str:
    return name_of(stage.argv[0]) if stage.argv else ""


def is_script(word: str) -> bool:
    """Whether a program is a project's own, as `./env` is, and only shares a known one's name."""
    folder, slash, _ = word.rpartition("/")
    return bool(slash) and folder[:1] not in "/~$" and not folder.endswith("bin")


def is_silenced(stage: Simple) -> bool:
    """Whether standard output goes to a file, and so not to the model."""
    return any(op in _TO_FILE and not to.startswith(_TERMINALS) for op, to in stage.redirects)


def is_lister(stage: Simple) -> bool:
    program = "" if is_script(stage.typed_name) else program_of(stage)
    if program == "find":
        return "-delete" not in stage.argv or not {"-print", *FIND_RUNS}.isdisjoint(stage.argv)
    return (
        program in ("ls", "fd", "fdfind", "tree")
        or (program == "rg" and "--files" in stage.argv)
        or shell.git_arguments(stage)[:1] == ("ls-files",)
    )


def lists_paths(pipeline: Pipeline) -> bool:
    return any(map(is_lister, pipeline)) and not is_silenced(pipeline[-1])


def input_files(stage: Simple) -> list[str]:
    return [file for operator, file in stage.redirects if operator in ("<", "0<", "<>")]


def heredocs(stage: Simple) -> list[str]:
    return [body for operator, body in stage.redirects if "<<" in operator]


def split_options(
    words: tuple[str, ...], letters: str = "", long_names: str = ""
) -> tuple[list[tuple[str, str]], list[str]]:
    """(option, value) pairs and operands, given the short and long options that take a value.

    Unlike `getopt`, it takes any option that it does not know for a switch.
    """
    options: list[tuple[str, str]] = []
    operands: list[str] = []
    with_values, remaining = long_names.split(), iter(words)
    for word in remaining:
        if word == "--":
            operands += remaining
        elif word.startswith("--"):
            name, equals, value = word.partition("=")
            takes_next = not equals and name[2:] in with_values
            options.append((name, next(remaining, "") if takes_next else value))
        elif word.startswith("-") and word != "-":
            for end, letter in enumerate(word[1:], 2):
                if letter in letters:
                    options.append((f"-{letter}", word[end:] or next(remaining, "")))
                    break
                options.append((f"-{letter}", ""))
        else:
            operands.append(word)
    return options, operands
