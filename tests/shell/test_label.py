import pytest

from tinyjuice.shell import label


@pytest.mark.parametrize(
    "command",
    [
        "cd prod && ./flags",
        "pytest -x tests/test_auth.py::test_login | tail -40",
        "sed -n 1,80p src/keys.py; git diff HEAD~2",
        "kubectl -n prod get pods --context=eu",
        "curl https://localhost:8080/api/items",
        "grep -rn class Plan src",
    ],
)
def test_a_plain_command_is_its_own_label(command):
    assert label.of(command) == command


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
        "X=$(echo hunter) make 'hunter",
    ],
)
def test_no_secret_is_kept(command):
    assert "hunter" not in label.of(command)


def test_what_is_left_out_is_marked():
    assert label.of("PGPASSWORD=x psql -h db") == "PGPASSWORD=… psql -h db"
