"""Which files one command prints. Each program's quirks are here and nowhere else."""

from tinyjuice import shell
from tinyjuice.policies.reach import ANY_FILE
from tinyjuice.policies.words import heredocs, input_files, program_of, split_options
from tinyjuice.shell.lexer import Simple

# Programs that print the files they are given, with the short and long options that take a value.
# An option missing here has its value taken for a file, which errs towards raw.
_PRINTERS = {
    "head": ("nc", "lines bytes"),
    "tail": ("ncs", "lines bytes pid sleep-interval"),
    "nl": ("bdfhilnsvw", ""),
    "bat": ("lrHm", "language line-range style color paging theme"),
    "cut": ("bcdf", "bytes characters delimiter fields"),
    "sort": ("kStTo", "key field-separator output"),
    "uniq": ("fsw", ""),
    "column": ("csoN", ""),
    "paste": ("d", ""),
    "xxd": ("cgl", ""),
    "od": ("AjNt", ""),
    "hexdump": ("ens", ""),
    "iconv": ("ft", ""),
    "pygmentize": ("lfO", ""),
    "json.tool": ("", "indent"),
    "xmllint": ("", "xpath"),
    **dict.fromkeys(("fold", "fmt", "pr", "base64"), ("w", "")),
    **dict.fromkeys(("expand", "unexpand"), ("t", "")),
    **dict.fromkeys(("cat", "tac", "rev", "less", "more", "most", "view", "glow", "hd"), ("", "")),
    **dict.fromkeys(("ed", "ex"), ("cp", "")),
    **dict.fromkeys(("zcat", "bzcat", "xzcat", "zstdcat", "zless", "get-content", "gc"), ("", "")),
}
# Programs whose first operand is a script, unless one of the options in third place gives it.
_SCRIPTED = {
    "sed": ("efl", "expression file", "-e -f --expression --file"),
    "awk": ("Fvfei", "field-separator assign file", "-f -e --file"),
    "jq": ("fL", "from-file indent", "-f --from-file"),
    "yq": ("opI", "output-format input-format indent", ""),
    "grep": ("efABCmgtT", "regexp file glob type include exclude", "-e -f --regexp --file"),
}
_ALIASES = {
    **dict.fromkeys(("gawk", "mawk", "nawk"), "awk"),
    **dict.fromkeys(("egrep", "ggrep", "rg"), "grep"),
    **dict.fromkeys(("gojq", "jaq"), "jq"),
    **{f"g{name}": name for name in ("cat", "sed", "head", "tail", "zcat")},
    "batcat": "bat",
}
# Programs that print a file when one of these words is among theirs.
_PRINT_WITH = {
    **dict.fromkeys(("svn", "hg", "sl", "fossil", "gsutil", "gcloud", "rclone"), ("cat",)),
    **dict.fromkeys(("hdfs", "hadoop"), ("-cat", "-text")),
    **dict.fromkeys(("gzip", "gunzip", "xz", "bzip2", "zstd"), ("-c", "-dc", "-cd", "--stdout")),
    "unzip": ("-p", "-c"),
    "plutil": ("-p", "-"),
    "cp": ("/dev/stdout",),
    "jj": ("file",),
    "p4": ("print",),
}
_INTERPRETERS = frozenset(("python", "pypy", "py", "node", "bun", "ruby", "perl", "php"))
_OPENS = (
    *("open(", "read_text(", "read_bytes(", "getsource", "linecache", "fileinput"),
    *("readFile", "File.read", "IO.read", "file_get_contents", "readfile("),
)
_MATCH_EVERY_LINE = frozenset(("", "^", "$", ".", ".*", "^.*", "^.*$", ".*$", ".+"))
_RAW_FILE_ADDRESSES = ("file://", ".githubusercontent.com/", "/raw/", "/contents/")
_NOT_FILES = ("-", "/dev/stdin", "/dev/null")


def files_printed(stage: Simple, fed_by: Simple | None) -> list[str]:
    """The files whose content `stage` may print. `ANY_FILE` stands for one that has no name."""
    program = program_of(stage)
    program = _ALIASES.get(program, program)
    words = stage.argv[1:]
    if program in _PRINTERS:
        operands = split_options(words, *_PRINTERS[program])[1]
        files = [word for word in operands if not word.startswith("+")] + input_files(stage)
        if any("$(" in body for body in heredocs(stage)):
            files.append(ANY_FILE)
    elif program in _SCRIPTED:
        files = _scripted(program, stage)
    elif program in ("tr", "tee", "dd"):
        files = [word[3:] for word in words if word.startswith("if=")] + input_files(stage)
        files = [] if any(word.startswith("of=") for word in words) else files
    elif program.rstrip("0123456789.") in _INTERPRETERS:
        files = _interpreted(stage, fed_by)
    else:
        files = [ANY_FILE] if _prints_a_file(program, stage) else []
    return [file for file in files if file not in _NOT_FILES]


def _scripted(program: str, stage: Simple) -> list[str]:
    letters, long_names, script_options = _SCRIPTED[program]
    words = _without_jq_variables(stage.argv[1:]) if program in ("jq", "yq") else stage.argv[1:]
    options, operands = split_options(words, letters, long_names)
    names = {name for name, _ in options}
    if program == "yq" and operands[:1] in (["e"], ["eval"], ["ea"], ["eval-all"]):
        del operands[0]
    scripts = [value for name, value in options if name in script_options.split()]
    has_only_a_file = program == "yq" and "".join(operands[:1]).endswith((".yaml", ".yml", ".json"))
    if not scripts and operands and not has_only_a_file:
        scripts = [operands.pop(0)]
    files = operands + input_files(stage)
    if program == "grep":
        summarises = names & {"-c", "-l", "-L", "-q", "--count", "--files"}
        matches_all = not _MATCH_EVERY_LINE.isdisjoint(scripts) and "-F" not in names
        # `grep -v '^#' FILE` is the file but for a few lines.
        prints_most = matches_all or names & {"--passthru", "-v", "--invert-match"}
        return files if prints_most and not summarises else []
    if program == "awk":
        if any("getline" in script and "<" in script for script in scripts):
            return [ANY_FILE]
        files = [word for word in files if not shell.is_assignment(word)]
        return [] if ("-i", "inplace") in options else files
    return [] if names & {"-i", "--in-place", "--inplace"} else files


def _without_jq_variables(words: tuple[str, ...]) -> tuple[str, ...]:
    kept: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word in ("--arg", "--argjson"):
            next(remaining, ""), next(remaining, "")
        else:
            kept.append(word)
    return tuple(kept)


def _interpreted(stage: Simple, fed_by: Simple | None) -> list[str]:
    """Inline code counts when it opens a file and prints, and is not an edit."""
    program = program_of(stage)
    is_python = program.startswith("py")
    options, operands = split_options(stage.argv[1:], "c" if is_python else "eErM", "eval print")
    names = {name for name, _ in options}
    if program in ("perl", "ruby") and names & {"-n", "-p"}:
        return [] if "-i" in names else operands + input_files(stage)
    given = [*(value for _, value in options), *heredocs(stage)]
    if fed_by and operands[:1] in ([], ["-"]):
        given += heredocs(fed_by)
    if prints_result := program in ("node", "bun") and bool(names & {"-p", "--print"}):
        given += operands
    code = "\n".join(given)
    reads = any(sign in code for sign in _OPENS) or ("stdin" in code and bool(input_files(stage)))
    prints = ("print", "stdout", "console.log", "puts", "echo", "readfile(")
    edits = ("write_text(", "writeFile", "File.write", "'w'", '"w"', "'wb'", '"wb"')
    shows = prints_result or any(sign in code for sign in prints)
    only_digests = "json.load" in code and "json.dump" not in code
    is_read = reads and shows and not only_digests and not any(sign in code for sign in edits)
    return [ANY_FILE] if is_read else []


def _prints_a_file(program: str, stage: Simple) -> bool:
    words = stage.argv[1:]
    if program == "git":
        return _git_prints_a_file(shell.git_arguments(stage.replace(argv=("git", *words))))
    if program in ("gh", "glab") and words[:1] == ("api",):
        return any(part in word for word in words for part in ("/contents", "/readme", "/blobs/"))
    if program == "gh":
        return words[:2] == ("gist", "view")
    if program in ("curl", "wget"):
        names_output = not {"-o", "-O", "--output"}.isdisjoint(words)
        saves = names_output and {"-", "/dev/stdout"}.isdisjoint(words)
        return not saves and any(part in word for word in words for part in _RAW_FILE_ADDRESSES)
    if program in ("tar", "gtar", "bsdtar"):
        flags = [word for word in words if word.lstrip("-").isalpha()]
        return "--to-stdout" in words or any("O" in word for word in flags)
    if program == "aws":
        return words[:2] == ("s3", "cp") and "-" in words
    if stage.typed_name == "type":  # Windows' `cat`; in a POSIX shell it takes a program's name
        return any("." in word for word in words)
    return any(word in words for word in _PRINT_WITH.get(program, ()))


def _git_prints_a_file(arguments: tuple[str, ...]) -> bool:
    if arguments[:1] == ("cat-file",):
        return {"-t", "-s", "-e"}.isdisjoint(arguments)
    if arguments[:1] != ("show",):
        return False
    revisions = arguments[1 : arguments.index("--")] if "--" in arguments else arguments[1:]
    return any(":" in word and not word.startswith("-") for word in revisions)
