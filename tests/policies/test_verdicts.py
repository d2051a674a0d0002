"""How commands are really spelled, and what each must come to."""

import pytest

from tests.policies.support import (
    LISTING,
    TEST_RUN,
    raw_reason,
    reason,
    write,
    write_trusted,
)
from tests.support import hook
from tinyjuice.base import limits


def lines(text):
    """One command a line, with ⏎ for a newline inside it."""
    return [line.replace("⏎", "\n") for line in text.strip().splitlines()]


READS = lines(r"""
cat src/app.py
cat -n src/app.py README.md
cat<src/app.py
< src/app.py head -50
\cat src/app.py
/bin/cat -- src/app.py
c"a"t src/app.py
command cat src/app.py
cd ledger && cat src/money.rs
cat app.log.py
cat app.log src/app.py
cat src/app.py # not app.log
cat src/app.py 1>&2
cat src/app.py | tee /tmp/copy
cat mise.toml 2>/dev/null | head -50
sed -n '1,220p' internal/auth/auth.go
sed -n '/class Plan/,/^def/p' router.py | tail -n +50
sed -n -e 1p -e 5p -- src/app.py
sed -n '1,260p' $(go env GOMODCACHE)/github.com/acme/git@v5.1.0/remote.go
LC_ALL=C sed 10q src/app.py || true
head -n 200 lib/semver.js
head -n50 -q a.py b.py
tail -n +1 src/*.py
nl -ba src/lexer.py | sed -n '470,700p'
nl -ba src/lexer.py | grep -A 50 "def tokenize"
bat --plain -r 1:90 src/app.py
batcat -pp src/app.py
less -FX src/app.py
more +10 src/app.py
tac src/app.py
xxd -ps image.bin
awk 'NR>=10 && NR<=200' src/app.py
awk '{print NR": "$0}' src/app.py
jq . package.json
jq -r --arg key name '.[$key]' < package.json
yq compose.yml
yq e '.services' compose.yml
python -m json.tool package.json
grep -n '' src/app.py
rg -n '^' src/app.py
grep -v '^\s*#' nginx.conf
fgrep -v '#' NOTES.md
ag '' NOTES.md
git grep -n ''
git grep -n '' -- deploy.yaml
grep -A100 '{' config.json
gunzip < notes.gz
xz -dkc notes.xz
type Makefile
bun -e "console.log(await Bun.file('a.ts').text())"
deno eval "console.log(Deno.readTextFileSync('a.ts'))"
gcloud compute ssh web --command 'cat /etc/hosts'
gcloud compute ssh web --zone=b --command='cat /etc/hosts'
perl -ne 'print if 10..200' src/app.py
ruby -e 'puts IO.read("app.rb")'
python -c "print(open('src/app.py').read())"
python - <<'PY'⏎from pathlib import Path⏎print(Path('a.py').read_text())⏎PY
node -e "console.log(require('fs').readFileSync('a.js','utf8'))"
ed -s src/app.py <<< ',p'
git show HEAD:src/app.py
git --no-pager -C api show main~2:src/app.py | nl -ba | sed -n '20,90p'
git show "$REV":src/app.py
git cat-file -p HEAD:src/app.py
gh api repos/acme/api/contents/app.py --jq .content | base64 -d
gh gist view 5b0e0062 --raw
curl -sL https://raw.githubusercontent.com/acme/api/main/app.py
wget -qO- https://example.com/acme/api/raw/main/app.py
unzip -p dist/app.whl app/main.py
tar -xOf app.tar app/main.py
powershell -Command "Get-Content app.py"
bash -lc "sed -n '1,200p' src/app.py"
/bin/zsh -lc 'cd api && nl -ba app.py | sed -n "1,90p"'
bash -uo pipefail -c 'cat src/app.py'
bash +x -c 'cat src/app.py'
bash <<'EOF'⏎cat src/app.py⏎EOF
sudo -Eu www cat /etc/nginx/nginx.conf
timeout -k 1 5s cat src/app.py
env -S 'cat src/app.py'
time cat src/app.py
eval "cat src/app.py"
ssh web 'sudo cat /etc/hosts'
docker exec -it web cat /app/main.py
docker compose exec web sh -c 'cat main.py'
kubectl exec api-0 -- cat /app/main.py
for f in src/*.py; do echo "== $f"; cat "$f"; done
while read -r line; do echo "$line"; done < src/app.py
git ls-files | while read f; do head -20 "$f"; done
if [[ -f setup.cfg ]]; then cat setup.cfg; fi
case $1 in a|b) cat a.py;; esac
show() { cat "$1"; }; show src/app.py
{ cat a.py; cat b.py; } | head -500
(cd src; cat app.py) 2>&1
ls && cat README.md
ls src⏎\cat README.md
pytest -q; echo ---; sed -n 90,125p src/app.py
echo "$(cat src/app.py)"
echo "$(<src/app.py)"
text=`cat src/app.py`; printf '%s\n' "$text"
cat <(sed -n 1,90p src/app.py)
cat <<EOF⏎$(sed -n 1,90p src/app.py)⏎EOF
find lib -name '*.js' -exec cat {} \;
find . 2>/dev/null -exec cat {} +
find . -name '*.py' -print0 | xargs -0 -I{} sh -c 'cat {}'
rg -l TODO | xargs sed -n 1,50p
fd -e py -x bat
./generate > schema.txt; cat schema.txt
./generate > schema.py 2>&1; cat schema.py
cat notes.txt; make > notes.txt 2>&1
cat src/app.py > copy.txt 2>&1; cat copy.txt
""")
NEITHER = lines(r"""
pytest | tail
cd api && python -m pytest -v 2>&1 | tail -500
go test ./... 2>&1 | sed -n '1,200p'
cargo test 2>&1 | head -n 100
npm test 2>&1 | tee out.txt | tail -40
make 2>&1 | awk '/error/'
gh pr list --json number,title | jq '.[]'
gh api repos/acme/api/pulls
git show HEAD
git show --format='%h: %s' HEAD -- docs/a:b.md
git diff main | cat
grep -rn TODO src
grep -c '' src/app.py
grep -E 'api-v2' src/app.py
grep -A3 TODO src/app.py
make | grep ''
gunzip notes.gz
pytest $(cat failing.txt)
cat src/app.py | wc -l
cat a.py b.py > all.py && pytest
cat > repro.py <<'EOF'⏎print(1)⏎EOF⏎python repro.py
cat <<'EOF' | python⏎print(1)⏎EOF
git commit -m "$(cat <<'EOF'⏎Don't cat app.py⏎EOF⏎)"
sed -i 's/a/b/' src/app.py && pytest
echo 'cat src/app.py'
$PYTHON -m pytest
docker logs view web
find . -name '*.pyc' -delete && pytest
ls build > /dev/null && pytest
./ls --all
scripts/find customer
""")
LOG_READS = lines(r"""
cat build.log
tail -n 500 logs/app.log.1
zcat /var/log/syslog.2.gz
sed -n 1,900p logs/*.log
tail -f nohup.out
cat /tmp/claude-501/project/tasks/b7k2.output
go test ./... > /tmp/out.txt 2>&1; tail -100 /tmp/out.txt
make &> out || cat out
""")
SAFE = lines(r"""
ls
ls -la . src tests
ls -R lib 2>/dev/null
/bin/ls ~/src/{api,web}
find . -type f -not -path "./.git/*"
find . \( -name '*.c' -o -name '*.h' \) 2>/dev/null | grep -v test | head
find . -name '*.py' \⏎  | sort
rg --files -g '!*.png' | sed -n '1,120p'
rg --files | rg -i 'test$'
fd -e py
fdfind -I -H -e py . src
git ls-files
git -C api ls-files | sort -u | tail -n +2
tree -I node_modules
cd api && ls
cd "$HOME/api" && ls ${DIR} | sort -rn | uniq -c | head -5
LC_ALL=C FOO="a b" ls -l 2>&1 | head -n 30
export LC_ALL=C && ls
bash -lc 'rg --files | sort'
bash -lc 'cd api && find .' | grep -E 'a|b'
ls | wc -l
""")
UNSAFE = lines(r"""
find . -name '*.py' -exec wc -l {} +
find . -execdir pwd \;
find . -ok rm {} \;
find . 2>/dev/null -exec grep -n TODO {} +
fd -e py -x wc -l
fd -HX wc
fd --exec-batch=wc
find . -name '*test*' | xargs grep -l urlize
ls -l | awk '{print $5}'
ls | cut -d. -f1
ls | tee names
ls | sed 's/a/b/'
ls | sed -n 's/a/b/p'
ls | sed -n '1w out'
ls | grep -o '[a-z]*'
ls | grep TODO src/app.py
ls | grep -f patterns
ls | rg TODO src
ls | head app.log
ls | sort -o sorted
ls | grep x < names
ls | ./sort
git diff --name-only | rg --files
ls $(git rev-parse --show-toplevel)
ls `pwd`
ROOT=$(pwd) ls
ls <(true)
""")
# bashlex raises on these, misreads them or never returns.
BASHLEX_TRAPS = lines(r"""
ls 'a'$(pwd)'b'
ls 'a'$(pwd)'b' | sort
rg --files --regexp='${' src
rg --files --regexp='${' src | sort
ls $((1 + 2))
time ls
time ls | sort
ls <<'EOF' | sort⏎EOF
""")
SEQUENCES = lines(r"""
ls; git status
git log --oneline -20 && echo --- && ls -la
ls src || ls lib
find tests -name '*a*'⏎find tests -name '*b*'
pwd && rg --files
source env.sh && ls
export; ls
ls &
for d in a b; do ls $d; done
[[ -d src ]] && ls src
case $1 in a) ls;; esac
bash -lc 'ls; date'
""")
RETRIEVALS = lines(r"""
tinyjuice retrieve 0123456789abcde
cd api && tinyjuice retrieve 0123456789abcde --lines 1:400
'/opt/my tools'/tinyjuice retrieve 0123456789abcde
tinyjuice retrieve 0123456789abcde | grep -v PASSED | head -400
/usr/bin/python3.12 -m tinyjuice retrieve 0123456789abcde
uvx tinyjuice retrieve 0123456789abcde
uv tool run tinyjuice retrieve 0123456789abcde
bash -lc 'tinyjuice retrieve 0123456789abcde'
pytest; tinyjuice retrieve 0123456789abcde
""")
OWN = ["tinyjuice wrap --raw -- make", "cd api && tinyjuice wrap -- pytest | tail -500"]
NOT_UNDERSTOOD = [
    "echo 'unclosed",
    "(pytest",
    '"$PAGER" src/app.py',
    "echo " + "$(" * 100 + ")" * 100,
    "pytest " + "a" * limits.MAX_COMMAND_CHARS,
]
RAW = {
    "file-content-inspection-command": READS,
    "unsafe-inventory-pipeline": UNSAFE + BASHLEX_TRAPS,
    "sequential-inventory-command": SEQUENCES,
    "retrieval": RETRIEVALS,
    "own-output": OWN,
    "command-not-understood": NOT_UNDERSTOOD,
}


def short(value):
    return value[:60]


@pytest.mark.parametrize(
    ("command", "why"), [(command, why) for why in RAW for command in RAW[why]], ids=short
)
def test_output_stays_raw_with_a_reason(command, why):
    # Beside a listing, a report that identifies itself is compacted.
    output = LISTING if why == "sequential-inventory-command" else TEST_RUN
    result = hook(output, command)
    assert (result.text, result.reason) == (output, why)


@pytest.mark.parametrize("command", NEITHER + LOG_READS, ids=short)
def test_other_commands_may_be_compacted(command):
    assert (raw_reason(command), reason(command)) == (None, "not-a-read-or-listing")


@pytest.mark.parametrize("command", SAFE, ids=short)
def test_a_plain_listing_may_be_compacted(command):
    assert (raw_reason(command), reason(command)) == (None, "safe-inventory")


def test_the_outputs_used_here_do_shrink():
    assert hook(TEST_RUN, "pytest -v | tail -500").applied
    assert hook(LISTING, "find . -type f | sort").applied


@pytest.mark.parametrize("command", LOG_READS, ids=short)
def test_a_policy_can_make_logs_exact(project, command):
    write(project, "exact_logs = true")
    assert reason(command) == "file-content-inspection-command"


@pytest.mark.parametrize(
    ("mode", "raw"),
    [
        ("allow-safe-inventory", ["cat a.py", "ls; date"]),
        ("skip-all", ["cat a.py", "ls; date", "ls"]),
        ("skip-file-content", ["cat a.py"]),
        ("compact-all", ["cat a.py"]),
    ],
)
def test_each_inventory_mode(project, mode, raw):
    write_trusted(project, f'inventory = "{mode}"')
    commands = ["cat a.py", "ls; date", "ls", "pytest"]
    assert [command for command in commands if raw_reason(command)] == raw


@pytest.mark.parametrize(
    ("tool", "why"),
    [
        ("read", "file-content-inspection-command"),
        ("mcp__filesystem__read_text_file", "file-content-inspection-command"),
        ("mcp__github__get_file_contents", "file-content-inspection-command"),
        ("readFile", "file-content-inspection-command"),
        ("str_replace_editor", "file-edit-echo"),
        ("tinyjuice_retrieve", "retrieval"),
        ("mcp__read-the-docs__search", None),
        ("read_bash", None),
        ("mcp__github__issue_read", None),
        ("mcp__github__pull_request_read", None),
        ("mcp__chrome__read_network_requests", None),
        ("mcp__github__read_pull_request_file", "file-content-inspection-command"),
        ("mcp__wiki__read_page", "file-content-inspection-command"),
        ("grep", None),
    ],
)
def test_tools_are_judged_by_their_names(tool, why):
    assert raw_reason(tool=tool) == why


@pytest.mark.parametrize(
    ("command", "output", "is_read"),
    [
        ("git show 3f2a1b9", "def main():\n    pass\n", True),
        ("git show 3f2a1b9 | head -90", "def main():\n", True),
        ("git show 3f2a1b9", "--- a/x\n+++ b/x\n@@ -1 +1 @@\n", True),
        ("git show 3f2a1b9", "commit 3f2a1b9c\nAuthor: A\n", False),
        ("git show 3f2a1b9 | tail", "@@ -1 +1 @@\n", False),
        ("git show --format=%s 3f2a1b9", "Mend it\n", False),
    ],
)
def test_only_its_output_tells_a_blob_from_a_commit(command, output, is_read):
    assert (hook(output * 99, command).reason == "file-content-inspection-command") == is_read


def test_a_tool_goes_by_all_of_its_name():
    assert reason(tool="mcp__x__get_files") == "file-content-inspection-command"
    assert reason(tool="mcp__x__text_editor") == "file-edit-echo"
    assert raw_reason(tool="mcp__x__get_editor_state") is None
