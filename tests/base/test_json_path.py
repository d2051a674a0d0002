import shlex

import pytest

from tinyjuice.base import json_path


@pytest.mark.parametrize(
    ("steps", "path"),
    [
        ([], "."),
        (["items", slice(10, 200)], ".items[10:200]"),
        ([slice(3, None)], ".[3:]"),
        ([0, "a_b", -1], ".[0].a_b[-1]"),
        (["versions", "1.0.0"], '.versions["1.0.0"]'),
        (["", "größe"], '.[""]["größe"]'),
    ],
)
def test_a_path_is_spelled_as_in_jq_and_read_back(steps, path):
    assert json_path.spell(steps) == path
    assert json_path.parse(path) == steps


@pytest.mark.parametrize("key", ["it's", "’", "a\nb", '"]', "\\", "$(x)", "\x1b\x7f", "\ud83d"])
def test_any_key_survives_a_shell_and_a_terminal(key):
    flag = json_path.flag([key])
    assert flag.isprintable()
    assert sum(map(flag.count, "'’")) == 2
    assert json_path.parse(shlex.split(flag)[1]) == [key]


@pytest.mark.parametrize("path", ["a-b[2]", '."a-b".[2]', "'.a-b[2]'", ' ["a-b"][ 2 ] '])
def test_other_spellings_are_understood(path):
    assert json_path.parse(path) == ["a-b", 2]


@pytest.mark.parametrize("path", [".a[", ".a | length", ".a[].b", "..", '.["\\x"]', ".a[1:2:3]"])
def test_the_rest_of_jq_is_refused(path):
    with pytest.raises(ValueError, match="is not a path"):
        json_path.parse(path)
