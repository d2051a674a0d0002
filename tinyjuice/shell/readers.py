"""Which files a command prints."""

from os.path import splitext

from tinyjuice import shell
from tinyjuice.shell.programs import Role
from tinyjuice.shell.reach import ANY_FILE
from tinyjuice.shell.stage import Pipeline, Stage

_CAPTURE_EXTENSIONS = ("", ".txt", ".out", ".output", ".err", ".tmp")
_OPENS = (
    *("open(", "read_text(", "read_bytes(", "getsource", "linecache", "fileinput"),
    *("readFile", "File.read", "IO.read", "file_get_contents", "readfile("),
    *("Bun.file", "readTextFile"),
)
_MATCH_EVERY_LINE = frozenset(("", "^", "$", ".", ".*", "^.*", "^.*$", ".*$", ".+"))
_RAW_FILE_ADDRESSES = ("file://", ".githubusercontent.com/", "/raw/", "/contents/")
_NOT_FILES = ("-", "/dev/stdin", "/dev/null")
# With this many lines around each match, a search of named files is a way to read a stretch.
_READING_CONTEXT = 50


def files_shown(pipeline: Pipeline) -> list[str]:
    """The files whose content may come out of the pipeline's end."""
    shown: list[str] = []
    for at, stage in enumerate(pipeline):
        if stage.role is Role.CONSUMER:
            shown.clear()
        shown += files_printed(stage, pipeline[at - 1] if at else None)
        if stage.is_silenced:
            shown.clear()
    return shown


def captured_files(pipelines: tuple[Pipeline, ...]) -> set[str]:
    """Files that hold only a run's two streams: `make > out.txt 2>&1; tail out.txt` reads a log."""
    logs: set[str] = set()
    shown: set[str] = set()
    for pipeline in pipelines:
        last = pipeline[-1]
        written = {file for operator, file in last.redirects if operator in (">", "&>")} - shown
        has_errors = any(pair == ("2>&", "1") or pair[0] == "&>" for pair in last.redirects)
        unsilenced = (*pipeline[:-1], Stage(last.argv))
        copies = last.heredocs or last.input_files or files_shown(unsilenced)
        if has_errors and not copies:
            logs |= {file for file in written if splitext(file)[1] in _CAPTURE_EXTENSIONS}
        else:
            logs -= written
        shown.update(files_shown(pipeline))
    return logs


def files_printed(stage: Stage, fed_by: Stage | None) -> list[str]:
    """The files whose content `stage` may print. `ANY_FILE` stands for one that has no name."""
    role, words = stage.role, stage.argv[1:]
    if role is Role.READER:
        files = _read(stage)
    elif role is Role.SEARCHER:
        files = _searched_whole(stage, fed_by)
    elif role is Role.FILTER:
        files = [word[3:] for word in words if word.startswith("if=")] + stage.input_files
        files = [] if any(word.startswith("of=") for word in words) else files
    elif role is Role.UNPACKER:
        prints_operands = stage.options.has("-c", "--stdout", "--to-stdout")
        files = [*(stage.files if prints_operands else ()), *stage.input_files]
    elif role is Role.INTERPRETER:
        files = _interpreted(stage, fed_by)
    else:
        files = [ANY_FILE] if _prints_a_file(stage) else []
    return [file for file in files if file not in _NOT_FILES]


def may_show_blob(stage: Stage) -> bool:
    """Whether it is `git show HASH`, which prints a commit or a file: only its output tells."""
    if not stage.runs("git show") or not stage.options.names <= {"--no-color", "--textconv"}:
        return False
    return any("$" in word or not word.strip("0123456789abcdef") for word in stage.options.operands)


def _read(stage: Stage) -> list[str]:
    if stage.name in ("jq", "yq"):
        stage = stage.replace(argv=_without_jq_variables(stage.argv))
    files = [word for word in stage.files if not word.startswith("+")] + stage.input_files
    if not stage.facts.script:
        return files + [ANY_FILE] * any("$(" in body for body in stage.heredocs)
    if stage.name == "awk":
        if any("getline" in script and "<" in script for script in stage.scripts):
            return [ANY_FILE]
        files = [word for word in files if not shell.is_assignment(word)]
        return [] if "inplace" in stage.options.values("-i") else files
    if stage.name == "yq":
        if stage.scripts in (["e"], ["eval"], ["ea"], ["eval-all"]):
            argv = list(stage.argv)
            argv.remove(stage.scripts[0])
            stage = stage.replace(argv=tuple(argv))
        only_file = [name for name in stage.scripts if name.endswith((".yaml", ".yml", ".json"))]
        files = [*only_file, *stage.files, *stage.input_files]
    return [] if stage.options.has("-i", "--in-place", "--inplace") else files


def _searched_whole(search: Stage, fed_by: Stage | None) -> list[str]:
    """The files of a search that prints all or most of them."""
    given, files = search.options, [*search.files, *search.input_files]
    if not search.prints_matches:
        return []
    is_literal = given.has("-F", "--fixed-strings") or search.name == "fgrep"
    matches_all = not ({""} if is_literal else _MATCH_EVERY_LINE).isdisjoint(search.scripts)
    if matches_all or given.has("--passthru", "--passthrough"):
        return files if files or fed_by else [ANY_FILE]
    # `grep -v '^#' FILE` is the file but for a few lines.
    if search.is_inverted:
        return files
    return files if search.context_lines >= _READING_CONTEXT else []


def _without_jq_variables(words: tuple[str, ...]) -> tuple[str, ...]:
    kept: list[str] = []
    remaining = iter(words)
    for word in remaining:
        if word in ("--arg", "--argjson"):
            next(remaining, ""), next(remaining, "")
        else:
            kept.append(word)
    return tuple(kept)


def _interpreted(stage: Stage, fed_by: Stage | None) -> list[str]:
    """Inline code counts when it opens a file and prints, and is not an edit."""
    name, options = stage.name, stage.options
    if name in ("perl", "ruby") and options.has("-n", "-p"):
        return [] if options.has("-i") else [*options.operands, *stage.input_files]
    given = [*(value for _, value in options.pairs), *stage.heredocs]
    if fed_by and options.operands[:1] in ((), ("-",)):
        given += fed_by.heredocs
    prints_result = name in ("node", "bun", "deno") and options.has("-p", "--print")
    if prints_result or stage.runs("deno eval"):
        given += options.operands
    code = "\n".join(given)
    reads = any(sign in code for sign in _OPENS) or ("stdin" in code and bool(stage.input_files))
    prints = ("print", "stdout", "console.log", "puts", "echo", "readfile(")
    edits = ("write_text(", "writeFile", "File.write", "'w'", '"w"', "'wb'", '"wb"')
    shows = prints_result or any(sign in code for sign in prints)
    only_digests = "json.load" in code and "json.dump" not in code
    is_read = reads and shows and not only_digests and not any(sign in code for sign in edits)
    return [ANY_FILE] if is_read else []


def _prints_a_file(stage: Stage) -> bool:
    program, words = stage.name, stage.argv[1:]
    if program == "git":
        return _git_prints_a_file(stage.arguments)
    if program in ("gh", "glab") and words[:1] == ("api",):
        return any(part in word for word in words for part in ("/contents", "/readme", "/blobs/"))
    if program == "gh":
        return words[:2] == ("gist", "view")
    if program in ("curl", "wget"):
        names_output = not {"-o", "-O", "--output"}.isdisjoint(words)
        saves = names_output and {"-", "/dev/stdout"}.isdisjoint(words)
        return not saves and any(part in word for word in words for part in _RAW_FILE_ADDRESSES)
    if program == "tar":
        flags = [word for word in words if word.lstrip("-").isalpha()]
        return "--to-stdout" in words or any("O" in word for word in flags)
    if program == "aws":
        return words[:2] == ("s3", "cp") and "-" in words
    if stage.typed_name.lower() == "type":  # Windows' `cat`, which has no options
        return bool(words) and not stage.options.pairs
    return any(word in words for word in stage.facts.reads_with.split())


def _git_prints_a_file(arguments: tuple[str, ...]) -> bool:
    if arguments[:1] == ("cat-file",):
        return {"-t", "-s", "-e"}.isdisjoint(arguments)
    if arguments[:1] != ("show",):
        return False
    revisions = arguments[1 : arguments.index("--")] if "--" in arguments else arguments[1:]
    return any(":" in word and not word.startswith("-") for word in revisions)
