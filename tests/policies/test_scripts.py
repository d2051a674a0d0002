"""An override for a script matches it however it is started."""

import pytest

from tests.policies.support import TEST_RUN, decide, reason, write
from tests.support import hook
from tinyjuice.storage import store

MATCHERS = [
    'command = "scripts/dump.sh"',
    'command = "./scripts/dump.sh"',
    'command = "bash scripts/dump.sh"',
    'command = "dump.sh"',
    'command = "scripts/dump*.sh"',
    'command = "ROOT/scripts/dump.sh"',
    'path = "scripts/dump.sh"',
]
STARTS = """
scripts/dump.sh
./scripts/dump.sh --all
ROOT/scripts/dump.sh
api/../scripts//dump.sh | tail -99
"$PWD"/scripts/dump.sh
$(git rev-parse --show-toplevel)/scripts/dump.sh
bash scripts/dump.sh
/bin/sh -eu -o pipefail ./scripts/dump.sh
bash < scripts/dump.sh
sh -s -- all < scripts/dump.sh
cat scripts/dump.sh | bash
source scripts/dump.sh
. ./scripts/dump.sh
env -i A=1 timeout 9 sudo -u db ./scripts/dump.sh
uv run --with x bash scripts/dump.sh
bash -lc 'cd scripts && ./dump.sh'
cd scripts && ./dump.sh
cd api; cd ../scripts; sh dump.sh
cd api && ../scripts/dump.sh
pushd scripts >/dev/null && ./dump.sh
(cd api && make); cd scripts; (cd lib; make); ./dump.sh
cd scripts; [ -d x ] && cd x; ./dump.sh
cd "$TOOLS" && ./dump.sh
env -C scripts ./dump.sh
PATH=scripts:$PATH dump.sh
make db && for n in 1 2; do scripts/dump.sh $n; done
docker compose exec app sh scripts/dump.sh
ssh db 'cd app && ./scripts/dump.sh'
echo "$(scripts/dump.sh)"
find . -name '*.db' -exec scripts/dump.sh {} +
find scripts -name '*.db' -execdir sh ./dump.sh {} ';'
git submodule foreach 'scripts/dump.sh all'
""".strip().splitlines()
# Nothing says that these run it, but they may.
POSSIBLE_STARTS = """
strace -f ./scripts/dump.sh
op run -- scripts/dump.sh
S=scripts/dump.sh; bash $S
for s in scripts/*.sh; do sh "$s"; done
find scripts -name '*.sh' -exec sh {} ;
./scripts/du*
pwsh .\\scripts\\dump.sh
diff <(scripts/dump.sh) old.txt
""".strip().splitlines()
OTHERS = """
make
scripts/dump.sh.bak
cd \ud83d && ./x\0
scripts/load.sh
bash scripts/load.sh
bash -c 'echo scripts/dump.sh'
echo scripts/dump.sh
git log scripts/dump.sh
grep -n x scripts/dump.sh
other/dump.sh
cd other && ./dump.sh
""".strip().splitlines()


def is_stored(command, **fields):
    return decide(command, **fields).options.ccr_enabled


def policy(project, matcher, effect):
    write(project, f"[[override]]\n{matcher}\n{effect}".replace("ROOT", project.as_posix()))


@pytest.mark.parametrize("matcher", MATCHERS)
def test_every_way_to_start_it(project, matcher):
    policy(project, matcher, "raw = true")
    commands = [command.replace("ROOT", project.as_posix()) for command in STARTS]
    assert [command for command in commands if reason(command) != "policy-override"] == []
    for folder, command in (("scripts", "./dump.sh"), ("api", "sh ../scripts/dump.sh")):
        assert reason(command, cwd=str(project / folder)) == "policy-override"


@pytest.mark.parametrize("matcher", MATCHERS)
def test_what_may_start_it_is_not_stored(project, matcher):
    policy(project, matcher, "store = false")
    assert list(filter(is_stored, POSSIBLE_STARTS)) == []


def test_only_store_holds_for_what_may_start_it(project):
    policy(project, MATCHERS[0], "store = false\nbudget = 9000")
    assert decide("shellcheck scripts/dump.sh").budget == 3000


def test_other_commands_are_stored(project):
    policy(project, MATCHERS[0], "store = false")
    assert list(filter(is_stored, OTHERS)) == OTHERS


@pytest.mark.parametrize(
    ("glob", "command", "matches"),
    [
        ("tools/dump.py", "python3.12 -u -W ignore tools/dump.py", True),
        ("tools/dump.py", "uv run python -m tools.dump", True),
        ("tools/dump.py", "python -mtools.dump", True),
        ("tools/dump.py", "sudo python3 -B -Ium tools.dump", True),
        ("tools/dump.py", "find . -exec python -mtools.dump {} +", True),
        ("tools/dump.py", "docker exec web python -m tools.dump", True),
        ("tools/dump.py", "python other.py -mtools.dump", False),
        ("tools/dump.py", "python - tools/dump.py", False),
        ("tools/__main__.py", "python -m tools", True),
        ("python -m tools.dump", "python3.12 -umtools.dump", True),
        ("python -mtools.dump", "cd tools && python dump.py", True),
        ("python -m *", "python dump.py", False),
        ("bin/dump.js", "node bin/dump", True),
        ("pg_dump", "pg_dump.exe shop", True),
        ("pg_dump", "find . -exec pg_dump {} +", True),
        ("make dump", "make -j4 -C api dump", True),
        ("make dump", "make -C dump all", False),
        ("npm run dump", "npm --silent run dump", True),
        ("tools/dump.py", "cd tools && uv run dump.py", True),
        ("tools/dump.py", "python -c 'print(1)' tools/dump.py", False),
        ("python manage.py dumpdata", "cd api && ./manage.py dumpdata users", True),
        ("python manage.py dumpdata", "./manage.py test", False),
        ("bin/dump.ts", "npx tsx ./bin/dump.ts", True),
        ("bin/dump.ts", "deno run -A ./bin/dump.ts", True),
        ("dump", "sh bin/dump", True),
        ("~/bin/dump", "$HOME/bin/dump", True),
        ("scripts/*", "cd scripts && bash any.sh", True),
        ("scripts/*", "cd scripts && make && cargo build", False),
        ("script/test", "test -f x && make", False),
        ("python *", "./run.sh", False),
        ("./*", "cargo build", False),
        ("DRY=1 ./x.sh", "./x.sh", False),
    ],
)
def test_other_languages_and_globs(project, glob, command, matches):
    policy(project, f'command = "{glob}"', "raw = true")
    assert (reason(command) == "policy-override") is matches


@pytest.mark.parametrize(
    ("glob", "may_run_it", "other"),
    [
        ("pg_dump", "strace -f /usr/bin/pg_dump shop", "grep -r pg_dump ."),
        ("make dump", "make clean dump", "make clean"),
        ("npm run dump", "npm --prefix api run dump", "npm run build"),
        ("manage.py dumpdata", "python manage.py --settings a dumpdata", "./manage.py test"),
        ("tools/dump.py", "strace python -mtools.dump", "git commit -m tools.dump"),
    ],
)
def test_programs_and_arguments_that_may_be_meant_are_not_stored(project, glob, may_run_it, other):
    policy(project, f'command = "{glob}"', "store = false")
    assert not is_stored(may_run_it) and is_stored(other)


@pytest.mark.unix("symbolic links that need no privilege")
def test_a_link_to_it(project):
    policy(project, MATCHERS[0], "store = false")
    (project / "dump").symlink_to("scripts/dump.sh")
    assert not is_stored("./dump")


@pytest.mark.parametrize("command", ["ROOT/api/dump.sh", "cd ROOT/api && sh dump.sh"])
@pytest.mark.parametrize("key", ["store", "stor"])
def test_the_policy_over_it_holds_from_any_folder(project, tmp_path, command, key):
    policy(project / "api", 'command = "dump.sh"', f"{key} = false")
    for cwd in (project, tmp_path):
        hook(TEST_RUN, command.replace("ROOT", project.as_posix()), cwd=str(cwd))
    assert store.entries() == []
    assert hook(TEST_RUN, "./other.sh").ccr_token
