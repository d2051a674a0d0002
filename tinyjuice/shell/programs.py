"""The one table of what each program is.

A key lists programs that are alike. A name of several words, such as `git grep`, is a subcommand
that is a program in its own right.
"""

from enum import Enum, auto

from tinyjuice.base.record import Record


class Role(Enum):
    OTHER = auto()
    # Prints the files that it is given.
    READER = auto()
    # Prints its standard input, and takes no files.
    FILTER = auto()
    # Prints a packed file's content, when told to use standard output or given standard input.
    UNPACKER = auto()
    # Prints the lines that match a pattern.
    SEARCHER = auto()
    # Prints paths.
    LISTER = auto()
    # Prints results of its own, never the text that is piped into it.
    CONSUMER = auto()
    # Prints its arguments.
    ECHO = auto()
    INTERPRETER = auto()
    SHELL = auto()
    # Runs the command that follows its own options, whose output is the call's.
    WRAPPER = auto()
    # A builtin that prepares for a command and prints next to nothing.
    SET_UP = auto()


class Runs(Enum):
    """How a program that is no plain wrapper is given a command."""

    NOTHING = auto()
    # The command is some of its arguments: `docker exec web make`.
    WORDS = auto()
    # The same, and it appends file names to the command, as `xargs` does.
    WORDS_AND_FILES = auto()
    # As arguments, or as shell source in one argument or a heredoc: `ssh web 'make; ls'`.
    SCRIPT = auto()


class Passes(Enum):
    """Which lines of its input a program prints unchanged, under the options in `plain_with`."""

    NOTHING = auto()
    ALL = auto()
    # Those in certain places, or all in another order.
    BY_PLACE = auto()
    # Those that match a pattern.
    BY_PATTERN = auto()


class Program(Record):
    role: Role = Role.OTHER
    # The options that take a value. The value of one not listed here is mistaken for an operand.
    values: str = ""
    # The options that give its script or pattern, which is otherwise its first operand.
    script: str = ""
    # False where `-name` is one option.
    clusters: bool = True
    passes: Passes = Passes.NOTHING
    # The options that leave those lines unchanged. "-NUMBER" stands for `-40` and the like.
    plain_with: str = ""
    # Further options: those that number the lines, and those that count them or cut across them.
    numbers_with: str = ""
    counts_with: str = ""
    # How many operands a wrapper takes before the command.
    own_operands: int = 0
    runs: Runs = Runs.NOTHING
    # It runs a command only if given one of these words: `docker logs --tail 9 view` runs none.
    runs_with: str = ""
    # It prints a file if given any of these words.
    reads_with: str = ""
    # Comma-separated sets of words. It prints secrets if it is given every word of one set.
    secrets_with: str = ""
    # The options that ask for an order of its output.
    orders_with: str = ""
    # The options and operands that make a build tool print its commands without running them.
    dry_with: str = ""
    # Whether it exits with 0 though its work failed: always, or under these options and operands.
    forgives: bool = False
    forgives_with: str = ""
    # The options that make it report a failure after all.
    strict_with: str = ""
    # A searcher that goes through folders, or numbers its lines, without being told to.
    walks_folders: bool = False
    numbers_lines: bool = False


_READER, _SEARCHER, _WRAPPER = Role.READER, Role.SEARCHER, Role.WRAPPER
_CONTEXT = "-A -B -C -m --after-context --before-context --context --max-count"
_PATTERN = "-e -f --regexp --file"
_GREP = f"{_PATTERN} {_CONTEXT} -d -D --include --exclude --exclude-dir --exclude-from --label"
_PLAIN_ENDS = "-NUMBER -n -q -v --lines --quiet --silent --verbose"
_ENDS_IN_BYTES = "-c -z --bytes --zero-terminated"
_PLAIN_SEARCH = (
    "-v -i -F -P -w -x -s -e -m --invert-match --ignore-case --smart-case --case-sensitive"
    " --extended-regexp --fixed-strings --perl-regexp --word-regexp --line-regexp --line-buffered"
    " --color --colour --pcre2 --regexp --max-count"
)
_UV = "--with -w --python -p --project --directory --package --extra --group --env-file"
_EXEC = "exec run debug rsh shell"

# These build and test nothing, so a pipe that hides their exit status hides no failure.
ONLY_LOOK = (
    *("wc", "sleep", "date", "which", "test", "[", "file", "stat", "du", "df", "diff", "mkdir"),
    *(f"git {name}" for name in ("status", "diff", "log", "show", "blame", "branch", "rev-parse")),
)
# Other names of the very same program.
_ALIASES = {
    **{f"g{name}": name for name in ("cat", "zcat", "head", "tail", "sort", "sed", "grep")},
    **{f"g{name}": name for name in ("ls", "find", "timeout", "tar")},
    **dict.fromkeys(("gawk", "mawk", "nawk"), "awk"),
    **dict.fromkeys(("gojq", "jaq"), "jq"),
    **dict.fromkeys(("pypy", "py"), "python"),
    "ack-grep": "ack",
    "batcat": "bat",
    "bsdtar": "tar",
    "fdfind": "fd",
    "nodejs": "node",
    "py.test": "pytest",
    "ripgrep": "rg",
}
_TABLE = {
    # Readers
    "tac, rev, less, more, most, view, glow, hd": Program(_READER),
    "cat": Program(_READER, passes=Passes.ALL, plain_with="-u", numbers_with="-n --number"),
    # `-Raw` is parsed as three letters.
    "get-content, gc": Program(_READER, passes=Passes.ALL, plain_with="-R -a -w"),
    "type": Program(passes=Passes.ALL),
    "zcat, bzcat, xzcat, zstdcat, zless": Program(_READER),
    "head": Program(
        _READER,
        "-n -c --lines --bytes",
        passes=Passes.BY_PLACE,
        plain_with=_PLAIN_ENDS,
        counts_with=_ENDS_IN_BYTES,
    ),
    "tail": Program(
        _READER,
        "-n -c -s --lines --bytes --pid --sleep-interval",
        passes=Passes.BY_PLACE,
        plain_with=f"{_PLAIN_ENDS} -f -F -r",
        counts_with=_ENDS_IN_BYTES,
    ),
    "nl": Program(
        _READER, "-b -d -f -h -i -l -n -s -v -w", passes=Passes.ALL, numbers_with="-b -w -v"
    ),
    "bat": Program(_READER, "-l -r -H -m --language --line-range --style --color --paging --theme"),
    "cut": Program(_READER, "-b -c -d -f --bytes --characters --delimiter --fields"),
    "sort": Program(
        _READER,
        "-k -S -t -T -o --key --sort --field-separator --output --batch-size",
        passes=Passes.BY_PLACE,
        plain_with="-b -d -f -g -h -i -M -m -n -R -r -s -u -V -k -S -t --dictionary-order --merge"
        " --general-numeric-sort --human-numeric-sort --ignore-case --month-sort --numeric-sort"
        " --ignore-leading-blanks --ignore-nonprinting --random-sort --reverse --stable --unique"
        " --version-sort --key --sort --field-separator --batch-size",
        counts_with="-z --zero-terminated",
    ),
    "uniq": Program(
        _READER,
        "-f -s -w --skip-fields --skip-chars --check-chars",
        passes=Passes.BY_PLACE,
        plain_with="-d -D -i -u -f -s -w --all-repeated --ignore-case --repeated --unique"
        " --skip-fields --skip-chars --check-chars",
        counts_with="-c -z --count --zero-terminated",
    ),
    "column": Program(_READER, "-c -s -o -N"),
    "paste": Program(_READER, "-d"),
    "xxd": Program(_READER, "-c -g -l"),
    "od": Program(_READER, "-A -j -N -t"),
    "hexdump": Program(_READER, "-e -n -s"),
    "iconv": Program(_READER, "-f -t"),
    "pygmentize": Program(_READER, "-l -f -O"),
    "json.tool": Program(_READER, "--indent"),
    "xmllint": Program(_READER, "--xpath"),
    "fold, fmt, pr, base64": Program(_READER, "-w"),
    "expand, unexpand": Program(_READER, "-t"),
    "ed, ex": Program(_READER, "-c -p"),
    "sed": Program(
        _READER,
        "-e -f -l --expression --file",
        "-e -f --expression --file",
        passes=Passes.BY_PATTERN,
        plain_with="-n -E -r -e --quiet --silent --expression",
    ),
    "awk": Program(_READER, "-F -v -f -e -i --field-separator --assign --file", "-f -e --file"),
    "jq": Program(_READER, "-f -L --from-file --indent", "-f --from-file"),
    "yq": Program(
        _READER, "-o -p -I --output-format --input-format --indent --from-file", "--from-file"
    ),
    "tr, dd": Program(Role.FILTER),
    "tee": Program(Role.FILTER, passes=Passes.ALL, plain_with="-a"),
    "gzip, pigz, xz, bzip2, zstd, lz4, brotli": Program(Role.UNPACKER),
    "gunzip, unxz, bunzip2, unzstd, uncompress": Program(Role.UNPACKER),
    "svn, hg, sl, fossil, gsutil, rclone": Program(reads_with="cat"),
    "hdfs, hadoop": Program(reads_with="-cat -text"),
    "unzip": Program(reads_with="-p -c"),
    "plutil": Program(reads_with="-p -"),
    "cp": Program(reads_with="/dev/stdout"),
    "jj": Program(reads_with="file"),
    "p4": Program(reads_with="print"),
    # Searchers
    "grep, egrep, fgrep": Program(
        _SEARCHER,
        _GREP,
        _PATTERN,
        passes=Passes.BY_PATTERN,
        plain_with=f"{_PLAIN_SEARCH} -E -G -a",
        numbers_with="-n -A -B -C -NUMBER",
        counts_with="-c --count",
    ),
    "zgrep, zegrep, zfgrep, bzgrep, xzgrep, pcregrep": Program(_SEARCHER, _GREP, _PATTERN),
    "rgrep": Program(_SEARCHER, _GREP, _PATTERN, walks_folders=True),
    "ugrep, ug": Program(_SEARCHER, f"{_GREP} -g -t -O -M", _PATTERN, walks_folders=True),
    "rg": Program(
        _SEARCHER,
        f"{_PATTERN} {_CONTEXT} -g -t -T -j -M -E -r -d --glob --iglob --type --type-not --type-add"
        " --threads --max-columns --max-depth --max-filesize --encoding --replace --color --colors"
        " --sort --sortr --ignore-file",
        _PATTERN,
        passes=Passes.BY_PATTERN,
        plain_with=f"{_PLAIN_SEARCH} -S -N",
        counts_with="-c --count",
        orders_with="--sort --sortr",
        walks_folders=True,
    ),
    "ag": Program(
        _SEARCHER,
        f"{_CONTEXT} -G -p --ignore --ignore-dir --depth",
        "-g",
        walks_folders=True,
        numbers_lines=True,
    ),
    "ack": Program(
        _SEARCHER,
        f"{_CONTEXT} -t -T --match --ignore-dir",
        "--match",
        walks_folders=True,
        numbers_lines=True,
    ),
    "git grep": Program(
        _SEARCHER, f"{_PATTERN} {_CONTEXT} --max-depth --threads", _PATTERN, walks_folders=True
    ),
    # Listers
    "ls": Program(
        Role.LISTER, "-I -w --ignore --sort --time-style", orders_with="-t -S -X -v -r --sort"
    ),
    "tree": Program(Role.LISTER, "-L -I -P -o --sort", orders_with="-t -c -v -r --sort"),
    "find": Program(
        Role.LISTER,
        "-name -iname -path -ipath -regex -type -maxdepth -mindepth -size -mtime -mmin -printf",
        clusters=False,
        runs=Runs.WORDS_AND_FILES,
    ),
    "fd": Program(Role.LISTER, "-e -t -d -E -S -c -j", runs=Runs.WORDS_AND_FILES),
    "git ls-files": Program(Role.LISTER, "-x -X --exclude"),
    # Programs that run code
    "python": Program(Role.INTERPRETER, "-c -W -X"),
    "node, bun": Program(Role.INTERPRETER, "-e -r --eval --print"),
    "deno": Program(Role.INTERPRETER),
    "perl, ruby": Program(Role.INTERPRETER, "-e -E -r -M"),
    "php": Program(Role.INTERPRETER, "-r"),
    "sh, bash, zsh, fish, dash, ksh, mksh, ash, csh, tcsh": Program(Role.SHELL, "-o -O --rcfile"),
    "xargs": Program(Role.CONSUMER, runs=Runs.WORDS_AND_FILES),
    "parallel": Program(runs=Runs.WORDS_AND_FILES),
    "ssh, su, eval, adb, vagrant, flock, nix-shell": Program(runs=Runs.SCRIPT),
    "watch, script": Program(runs=Runs.SCRIPT, forgives=True),
    "git submodule": Program(runs=Runs.SCRIPT, runs_with="foreach"),
    # PowerShell's statement, which the lexer takes for a program.
    "try": Program(forgives=True),
    "pwsh, powershell, cmd, sshpass, runuser": Program(runs=Runs.SCRIPT),
    "wsl, chroot, nsenter, nix, dotenv": Program(runs=Runs.WORDS),
    "docker, docker-compose, podman, nerdctl": Program(
        runs=Runs.WORDS,
        runs_with=_EXEC,
        forgives_with="up",
        strict_with="-d --detach --wait --exit-code-from --abort-on-container-exit",
    ),
    "lxc, incus, pixi, devcontainer, limactl, multipass": Program(runs=Runs.WORDS, runs_with=_EXEC),
    # Wrappers
    "env": Program(_WRAPPER, "-u --unset -C --chdir", runs=Runs.SCRIPT),
    "timeout": Program(_WRAPPER, "-s --signal -k --kill-after", own_operands=1),
    "sudo": Program(_WRAPPER, "-u --user -g --group -h -p -C -D"),
    "doas": Program(_WRAPPER, "-u"),
    "time": Program(_WRAPPER, "-f -o"),
    "nice": Program(_WRAPPER, "-n"),
    "ionice": Program(_WRAPPER, "-c -n"),
    "exec": Program(_WRAPPER, "-a"),
    "stdbuf": Program(_WRAPPER, "-i -o -e"),
    "caffeinate": Program(_WRAPPER, "-t -w"),
    "xvfb-run": Program(_WRAPPER, "-n -s -e -f"),
    "command, builtin, nohup, busybox, unbuffer": Program(_WRAPPER),
    "setsid": Program(_WRAPPER, forgives=True),
    "conda run, mamba run, micromamba run": Program(_WRAPPER, "-n --name -p --prefix --cwd"),
    "direnv exec": Program(_WRAPPER, own_operands=1),
    "uv run": Program(_WRAPPER, _UV),
    "uvx, uv tool run": Program(_WRAPPER, f"{_UV} --from"),
    "poetry run, pipenv run, pdm run, bundle exec, pnpm exec, yarn exec": Program(_WRAPPER),
    "pipx run": Program(_WRAPPER, "--spec"),
    "npx, bunx": Program(_WRAPPER, "-p --package"),
    "npm exec": Program(_WRAPPER, "-p --package -w --workspace"),
    # Builtins
    "cd, pushd, popd, pwd, set, source, ., export, unset, true, :": Program(Role.SET_UP),
    "trap": Program(Role.SET_UP, forgives_with="EXIT ERR 0"),
    "exit, return, umask, ulimit": Program(Role.SET_UP),
    "echo, printf, print": Program(Role.ECHO),
    # Tools
    "wc": Program(Role.CONSUMER, counts_with="-l --lines"),
    "patch, sqlite3, sha256sum, md5sum": Program(Role.CONSUMER),
    "psql, mysql": Program(Role.CONSUMER, forgives_with="-f --file --force"),
    "pytest": Program(Role.CONSUMER, "-k -m -p -c -o -W -n -r --tb"),
    "go": Program(clusters=False),
    "make, gmake": Program(
        values="-C -f -I -o -W", dry_with="-n --dry-run --just-print --recon", forgives_with="-i"
    ),
    "ninja, cmake": Program(clusters=False, dry_with="-n --dry-run commands"),
    "xcodebuild": Program(clusters=False, dry_with="-n -dry-run"),
    "git": Program(
        values="-C -c --git-dir --work-tree --namespace --super-prefix --config-env",
        secrets_with="credential fill",
    ),
    # Printers of secrets
    "kubectl, oc": Program(
        Role.CONSUMER,
        runs=Runs.WORDS,
        runs_with=_EXEC,
        secrets_with="get secret, get secrets, create token, config view, whoami -t",
    ),
    "helm": Program(secrets_with="get values, get all"),
    "gh": Program(
        runs=Runs.SCRIPT, runs_with="ssh", secrets_with="auth token, auth --show-token, auth -t"
    ),
    "glab": Program(secrets_with="auth --show-token, auth -t, variable get, variable export"),
    "aws": Program(
        secrets_with="get-secret-value, batch-get-secret-value, --with-decryption,"
        " get-session-token, assume-role, get-login-password, export-credentials, configure get,"
        " create-access-key, get-token, get-authorization-token"
    ),
    "gcloud": Program(
        runs=Runs.SCRIPT,
        runs_with="ssh",
        reads_with="cat",
        secrets_with="print-access-token, print-identity-token, secrets access",
    ),
    "az": Program(
        runs=Runs.SCRIPT,
        runs_with="ssh run-command",
        secrets_with="get-access-token, secret show, keys list, create-for-rbac",
    ),
    "vault, bao": Program(clusters=False, secrets_with="read, kv get, token, login"),
    "op": Program(secrets_with="read, item get, inject"),
    "bw": Program(secrets_with="get, list items, unlock"),
    "pass, gopass": Program(secrets_with="show"),
    "security": Program(
        secrets_with="find-generic-password, find-internet-password, dump-keychain"
    ),
    "secret-tool": Program(secrets_with="lookup, search"),
    "sops": Program(secrets_with="-d, --decrypt, decrypt"),
    "gpg, gpg2": Program(secrets_with="-d, --decrypt, --export-secret-keys"),
    "age": Program(secrets_with="-d, --decrypt"),
    "ansible-vault": Program(secrets_with="view"),
    "doppler": Program(secrets_with="secrets"),
    "infisical": Program(secrets_with="secrets, export"),
    "heroku": Program(
        runs=Runs.SCRIPT, runs_with="run", secrets_with="config, config:get, auth:token"
    ),
    "fly, flyctl": Program(
        runs=Runs.SCRIPT, runs_with="ssh", secrets_with="auth token, tokens create"
    ),
    "npm": Program(secrets_with="token create"),
    "terraform, tofu, terragrunt": Program(
        clusters=False, secrets_with="output, show -json, state pull"
    ),
    "pulumi": Program(secrets_with="--show-secrets"),
    "systemctl": Program(secrets_with="show-environment"),
}
_BY_NAME = {name: program for names, program in _TABLE.items() for name in names.split(", ")}
_UNKNOWN = Program()


def name_of(word: str) -> str:
    """A program's usual name: no folder, `.exe`, letter case or interpreter's version."""
    name = word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")
    bare = name.rstrip("0123456789.")
    if named(_ALIASES.get(bare, bare)).role is Role.INTERPRETER:
        name = bare
    return _ALIASES.get(name, name)


def named(name: str) -> Program:
    return _BY_NAME.get(name, _UNKNOWN)


def is_known(name: str) -> bool:
    return name in _BY_NAME
