import subprocess

import pytest

from tinyjuice.shell import reach

HIDDEN = [
    "./run | tail -40",
    "./run 2>&1 |& tee log",
    "./run || true",
    "./run || :",
    "./run; echo $?",
    "./run\necho done",
    "./run > log 2>&1; cat log",
    "./run && echo ok || echo failed",
    "(cd . && ./run) | head",
    "{ ./run; } | head",
    "./run & wait",
    "! ./run",
    "if ./run; then echo ok; fi",
    "for n in 1 2; do ./run; echo $n; done",
    'echo "$(./run)"',
    "export X=$(./run)",
    "trap 'exit 0' EXIT; ./run",
    "bash -c './run | cat'",
    "sh -c ./run | cat",
    "timeout 9 ./run | cat",
    "find run -exec ./run ';'",
    "set -e; ./run | cat",
    "set -e; ./run && echo ok; echo done",
    "set -e; set +e; ./run; echo done",
    "set -o pipefail; ./run | cat; echo done",
]
HEEDED = [
    "./run",
    "./run 2>&1;",
    "cd . && ./run && echo ok",
    "cd .; echo start; ./run",
    "./run &&\n  echo ok",
    "echo input | ./run",
    "(./run)",
    "./run -j$(echo 2)",
    "bash -c 'cd .; ./run'",
    "set -o pipefail; ./run | tail",
    "set -euo pipefail\n./run | tail\necho done",
]


@pytest.mark.parametrize("command", HIDDEN + HEEDED)
def test_whether_a_failure_would_show_in_the_status(command):
    assert reach.of(command).hides_status is (command in HIDDEN)


@pytest.mark.unix("runs bash")
def test_bash_agrees(tmp_path):
    (tmp_path / "run").write_text("#!/bin/sh\nexit 3\n")
    (tmp_path / "run").chmod(0o700)
    for command in HIDDEN + HEEDED:
        ran = subprocess.run(["bash", "-c", command], cwd=tmp_path, capture_output=True)
        assert (ran.returncode == 0) is (command in HIDDEN), command


@pytest.mark.parametrize("command", ["git log | head", "grep -rn x . | sort; ls", "cat a || true"])
def test_looking_at_things_has_no_status_to_hide(command):
    assert not reach.of(command).hides_status


@pytest.mark.parametrize(
    ("forgiving", "strict"),
    [
        ("make -ki all", "make -k all"),
        ("sudo docker compose -f a.yml up", "docker compose build"),
        ("docker-compose up web", "docker-compose up -d web"),
        ("psql -f up.sql", "psql -c 'select 1'"),
        ("script -qc ./run /dev/null", "flock lock ./run"),
        ("setsid ./run", "nohup ./run"),
        ("ssh web ruff check --exit-zero", "ssh web ruff check"),
        ("mvn test -Dmaven.test.failure.ignore=true", "mvn test"),
        ("git submodule foreach './run || true'", "git submodule foreach './run all'"),
        ("try { ./run.ps1 } catch { Write-Host $_ }", "./run.ps1"),
        ("pwsh -c 'Start-Job -ErrorAction Continue'", "pwsh -c Start-Job"),
    ],
)
def test_a_program_may_forgive_a_failure_itself(forgiving, strict):
    assert reach.of(forgiving).hides_status and not reach.of(strict).hides_status


@pytest.mark.parametrize("command", ["ssh web 'make; ls'", "docker exec web sh -c 'make | tail'"])
def test_a_script_that_runs_elsewhere_hides_it_too(command):
    assert reach.of(command).hides_status
