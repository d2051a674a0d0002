import pytest

from tinyjuice.shell import label


@pytest.mark.parametrize(
    "command",
    [
        "cd prod && ./flags",
        "pytest -x tests/test_auth.py | tail -40",
        "cd tests && pytest test_auth.py",
        "sed -n 1,80p src/keys.py; git diff --stat",
        "python tools/seed.py --dry-run",
    ],
)
def test_programs_options_and_paths_are_kept(command, tmp_path):
    (tmp_path / "tests").mkdir()
    (tmp_path / "tests/test_auth.py").touch()
    assert label.of(command, str(tmp_path)) == command


@pytest.mark.parametrize(
    "command",
    [
        "PGPASSWORD=hunter psql -h db",
        "export A=hunter; sudo env B=hunter make C=hunter",
        "bash -lc 'X=hunter make'",
        "mysql -uroot -phunter app",
        "mysql -e \"create user a identified by 'hunter'\"",
        "sshpass -p hunter ssh web",
        "redis-cli -a hunter keys",
        "tool --password hunter --api-key=hunter -token hunter",
        "tool --password -hunter",
        "tool --db=postgres://app:hunter@db/app",
        "git clone https://hunter@host/repo",
        "git -c http.extraHeader='Authorization: hunter' log",
        "curl -sSu me:hunter -H 'X-Key: hunter' 'https://host/a?sig=hunter'",
        "curl https://host/hooks/T024BE7LD/hunter9Kd4VbNq7Rt2LmZ",
        "aws configure set aws_secret_access_key hunter",
        "docker run -e DB=hunter --env=DB=hunter app",
        "echo hunter | sudo -S make",
        "htpasswd -b file me hunter",
        "pytest --db-password hunter",
        "sed -i s/old/hunter/ conf",
        "psql <<< hunter",
        "python - <<EOF\nhunter\nEOF",
        "python - hunter <<EOF\npass\nEOF",
        "go run ./cmd/seed -password hunter",
        "cargo run -- -p hunter",
        "./deploy.sh prod hunter",
        "expdp system/hunter full=y",
        "python manage.py create_admin bob hunter",
        "grep -rn hunter . | rg --unknown x hunter",
        "git log -Shunter",
        "npx --token hunter tool",
        "ssh web 'login hunter'",
        "tool hunter/..",
        "pytest 'a.py::test_login[hunter]'",
        "cat <(echo hunter) $(echo hunter)",
        "X=$(echo hunter) make 'hunter",
    ],
)
def test_no_secret_is_kept(command, tmp_path):
    name = label.of(command, str(tmp_path))
    assert "hunter" not in name
    assert label.could_stand_for(name, command)


def test_what_is_left_out_is_marked():
    assert label.of("PGPASSWORD=x psql -h db app --user=me", None) == "psql -h … --user=…"
