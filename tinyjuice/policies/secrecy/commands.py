"""Commands that print secrets, by what they are and by the files that they are given."""

import re

from tinyjuice.policies.secrecy.labels import label_of
from tinyjuice.policies.secrecy.names import is_secret_path
from tinyjuice.shell import reach, readers, signs
from tinyjuice.shell.programs import Role
from tinyjuice.shell.stage import Pipeline, Stage

# `$NAME` and `${NAME…}`, but not `${NAME:+set}`, which prints only that it is set.
_VARIABLE = r"\$(?:(\w+)|\{(\w++)(?!:?\+))"
_NO_PATCH = ("--stat", "--numstat", "--shortstat", "--name-only", "--name-status", "--quiet")


def prints_secrets(command: str) -> bool:
    reached = reach.of(command)
    stages = (stage for pipeline in reached.pipelines for stage in _reaching_output(pipeline))
    return (
        any(map(_prints_secrets, stages))
        or any(map(_lists_variables, reached.typed))
        or any(map(is_secret_path, reached.inputs))
        or _prints_powershell_secrets(command)
    )


def _is_secret_variable(name: str) -> bool:
    """`GITHUB_TOKEN` is one, in either letter case, and `MAX_TOKENS` and `PWD` are not."""
    return name.upper() != "PWD" and bool(label_of(name.upper()))


def _prints_powershell_secrets(command: str) -> bool:
    asked = signs.powershell_variables(command)
    return any(not name or "*" in name or _is_secret_variable(name) for name in asked)


def _reaching_output(pipeline: Pipeline) -> list[Stage]:
    """The stages whose text may come out of the pipeline's end."""
    reaching: list[Stage] = []
    for stage in pipeline:
        swallows = (
            stage.is_silenced
            or stage.runs("wc", "sha256sum", "md5sum")
            or (stage.is_search and not stage.prints_matches)
            or stage.options.has("--password-stdin", "--with-token")
        )
        reaching = [] if swallows else [*reaching, stage]
    return reaching


def _lists_variables(stage: Stage) -> bool:
    if stage.is_silenced:
        return False
    if stage.typed_name == "set":
        return len(stage.argv) == 1
    is_builtin = stage.typed_name in ("export", "declare", "typeset")
    return is_builtin and (not stage.options.operands or stage.options.has("-p"))


def _prints_secrets(stage: Stage) -> bool:
    # `env COMMAND` has been unwrapped to COMMAND, so an `env` here prints the environment.
    if stage.runs("env", "printenv") and not stage.is_script:
        asked = stage.options.operands if stage.name == "printenv" else ()
        return not asked or any("$" in name or _is_secret_variable(name) for name in asked)
    if stage.role is Role.ECHO:
        text = " ".join(stage.arguments)
        used = re.findall(_VARIABLE, text) if "$" in text else []
        return any(_is_secret_variable(bare or braced) for bare, braced in used)
    if any(map(is_secret_path, _files_quoted(stage))):
        return True
    if not stage.facts.secrets_with:
        return False
    # `get secret/db`, `get pods,secrets`, and `--json=true` for `-json`
    parts = (part for word in stage.argv[1:] for part in word.partition("=")[0].split(","))
    given = {part.partition("/")[0].replace("--", "-") for part in parts}
    sets = stage.facts.secrets_with.replace("--", "-").split(",")
    return any(given.issuperset(each.split()) for each in sets)


def _files_quoted(stage: Stage) -> list[str]:
    """The files whose text it prints. `docker run --env-file .env` uses one, and prints none."""
    given = stage.options
    if stage.is_search:
        return [*stage.files, *stage.input_files, *_included(stage)]
    if stage.runs("git diff", "git show", "git blame", "git cat-file") or (
        stage.runs("git log", "git stash") and given.has("-p", "-u", "--patch")
    ):
        paths = [word.rpartition(":")[2] for word in given.operands]
        return [] if given.has(*_NO_PATCH) else paths
    if stage.runs("diff", "sdiff", "comm", "strings"):
        return [] if given.has("-q", "--brief") else list(given.operands)
    if stage.name.lower() in ("select-string", "sls", "findstr"):
        return list(stage.arguments)
    if stage.name == "xargs":
        return [*given.operands, *stage.input_files]
    return readers.files_printed(stage, None)


def _included(search: Stage) -> list[str]:
    globs = search.options.values("--include", "-g", "--glob", "--iglob")
    return [glob for glob in globs if not glob.startswith("!")]
