"""One program in a command, and what its words say by the table of programs."""

from functools import lru_cache

from tinyjuice.base.record import Record
from tinyjuice.shell import programs
from tinyjuice.shell.options import Options, parse
from tinyjuice.shell.programs import Program, Role

FIND_RUNS = frozenset(("-exec", "-execdir", "-ok", "-okdir"))

_TO_FILE = frozenset((">", ">>", ">|", "1>", "1>>", "1>|", "&>", "&>>"))
_PYTHON_SWITCHES, _MAX_PYTHON_OPTIONS = "bBdEiIOPqsSuv", 8
_TERMINALS = ("/dev/std", "/dev/tty", "/dev/fd/", "/proc/", ">(")
# With one of these, linters, Maven and PowerShell's commands exit with 0 after a failure.
_FORGIVING = (
    *("--exit-zero", "--exit-code=0", "--issues-exit-code=0", "--soft-fail", "--ignore-errors"),
    *("--fail-never", "-dmaven.test.failure.ignore", "-erroraction"),
)
_NO_MATCHES_PRINTED = (
    *("-c", "-l", "-q", "--count", "--count-matches", "--quiet", "--silent"),
    *("--files-with-matches", "--files-without-match", "--name-only"),
)


class Stage(Record):
    """One program with its words, quotes removed. Expansions stay as they were typed."""

    argv: tuple[str, ...]
    # (operator, target) pairs, such as ("2>&", "1"). A heredoc's target is its body.
    redirects: tuple[tuple[str, str], ...] = ()

    @property
    def typed_name(self) -> str:
        """The first word in full. Compare builtins with this, since `./export` is a script."""
        return self.argv[0] if self.argv else ""

    @property
    def program(self) -> str:
        """The first word without its folder."""
        return self.typed_name.rpartition("/")[2]

    @property
    def name(self) -> str:
        """The program's usual name: "sed" for `/opt/bin/gsed`, "python" for `python3.12`."""
        return _identify(self.argv)[0]

    @property
    def facts(self) -> Program:
        """The table's entry for the program, or for its subcommand if that has one."""
        return _identify(self.argv)[1]

    @property
    def role(self) -> Role:
        return self.facts.role

    @property
    def is_script(self) -> bool:
        """Whether it is a project's own, as `./env` is, and only shares a known program's name."""
        folder, slash, _ = self.typed_name.rpartition("/")
        return bool(slash) and folder[:1] not in "/~$" and not folder.endswith("bin")

    @property
    def arguments(self) -> tuple[str, ...]:
        """The words after the program and, for git, after the options before its subcommand."""
        return _identify(self.argv)[2]

    @property
    def options(self) -> Options:
        """The parsed arguments. For git they are those of its subcommand."""
        return _options(self.argv)

    @property
    def subcommand(self) -> str:
        """git's subcommand, or any other program's first operand."""
        words = self.arguments if self.name == "git" else self.options.operands
        return words[0] if words else ""

    def runs(self, *names: str) -> bool:
        """Whether it is one of these programs, each with or without a subcommand: "git status"."""
        wanted = (name.partition(" ") for name in names)
        return any(
            self.name == name and (not sub or sub == self.subcommand) for name, _, sub in wanted
        )

    @property
    def scripts(self) -> list[str]:
        """A search's patterns, or the scripts of sed, awk or jq. With `-f`, their files' names."""
        if not self.facts.script:
            return []
        return self.options.values(*self.facts.script.split()) or list(self.options.operands[:1])

    @property
    def files(self) -> tuple[str, ...]:
        """The operands that are no script or pattern."""
        script = self.facts.script.split()
        return self.options.operands[bool(script) and not self.options.has(*script) :]

    @property
    def is_search(self) -> bool:
        return self.role is Role.SEARCHER and not self.options.has("--files")

    @property
    def prints_matches(self) -> bool:
        """Whether it is a search that prints lines, and not only names, counts or nothing."""
        lists_others = self.name != "rg" and self.options.has("-L")
        return self.is_search and not lists_others and not self.options.has(*_NO_MATCHES_PRINTED)

    @property
    def is_inverted(self) -> bool:
        """Whether it is a search for the lines that do not match."""
        return self.is_search and self.options.has("-v", "--invert-match")

    @property
    def context_lines(self) -> int:
        """The most lines that a search prints on one side of a match."""
        names = ("-A", "-B", "-C", "--after-context", "--before-context", "--context")
        counts = [*self.options.values(*names), *(name[1:] for name in self.options.names)]
        return max((int(count[:9]) for count in counts if count.isdecimal()), default=0)

    @property
    def is_listing(self) -> bool:
        """Whether it prints paths."""
        if self.is_script:
            return False
        if self.name == "find":
            return not self.options.has("-delete") or self.options.has("-print", *FIND_RUNS)
        return self.role is Role.LISTER or (self.role is Role.SEARCHER and not self.is_search)

    @property
    def asks_for_order(self) -> bool:
        return self.runs("sort", "tac") or self.options.has(*self.facts.orders_with.split())

    @property
    def is_dry_run(self) -> bool:
        return self._is_given(self.facts.dry_with)

    @property
    def forgives_failure(self) -> bool:
        """Whether it exits with 0 though its work failed, as `make -i` and `script -c` do."""
        is_told = any(word.lower().startswith(_FORGIVING) for word in self.argv[1:])
        facts = self.facts
        is_lenient = self._is_given(facts.forgives_with) and not self._is_given(facts.strict_with)
        return is_told or facts.forgives or is_lenient

    def _is_given(self, words: str) -> bool:
        """Whether any of them is among its options or operands."""
        return any(
            word in self.options.operands or self.options.has(word) for word in words.split()
        )

    @property
    def is_verbose(self) -> bool:
        words = [word.upper() for word in self.argv if word[:1] == "-" or "=" in word]
        is_spelled = any("VERBOSE" in word and not word.endswith(("=0", "=OFF")) for word in words)
        return is_spelled or "V=1" in words or self.options.has("-v", "-vv", "--trace")

    @property
    def is_silenced(self) -> bool:
        """Whether standard output goes to a file, and so not to the model."""
        return any(op in _TO_FILE and not to.startswith(_TERMINALS) for op, to in self.redirects)

    @property
    def does_work(self) -> bool:
        """Whether it runs, builds or changes something, and does not only look or print."""
        if self.is_script or self.typed_name in ("source", "."):
            return True
        is_tool = self.role in (Role.OTHER, Role.CONSUMER, Role.INTERPRETER, Role.SHELL)
        return bool(self.argv) and is_tool and not self.runs(*programs.ONLY_LOOK)

    @property
    def input_files(self) -> list[str]:
        return [file for operator, file in self.redirects if operator in ("<", "0<", "<>")]

    @property
    def heredocs(self) -> list[str]:
        return [body for operator, body in self.redirects if "<<" in operator]


Pipeline = tuple[Stage, ...]


def with_module_apart(words: list[str]) -> tuple[str, ...]:
    """Spell `python -mpkg` and `python -um pkg` with a `-m` of its own, as a wrapper has it."""
    for at, word in enumerate(words):
        switches, has_m, module = word.partition("m")
        if has_m and word != "-m" and switches.rstrip(_PYTHON_SWITCHES) == "-":
            earlier = words[max(at - _MAX_PYTHON_OPTIONS, 0) : at]
            program = next((one for one in reversed(earlier) if not one.startswith("-")), "")
            if programs.name_of(program) == "python":
                apart = filter(None, (switches[1:] and switches, "-m", module))
                return (*words[:at], *apart, *words[at + 1 :])
    return tuple(words)


@lru_cache(maxsize=256)
def _identify(argv: tuple[str, ...]) -> tuple[str, Program, tuple[str, ...]]:
    name = programs.name_of(argv[0]) if argv else ""
    facts = programs.named(name)
    if name != "git":
        return name, facts, argv[1:]
    arguments = parse(argv[1:], facts.values, leading=True).operands
    full_name = " ".join(("git", *arguments[:1]))
    # git's own options have been skipped, and must not be looked for again: `git diff -C` differs.
    is_known = bool(arguments) and programs.is_known(full_name)
    return name, programs.named(full_name) if is_known else facts.replace(values=""), arguments


@lru_cache(maxsize=256)
def _options(argv: tuple[str, ...]) -> Options:
    name, facts, arguments = _identify(argv)
    return parse(arguments[name == "git" :], facts.values, clusters=facts.clusters)
