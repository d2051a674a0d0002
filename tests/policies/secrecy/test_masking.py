import json
import random

import pytest

from tests.policies import spellings
from tinyjuice.policies import secrecy
from tinyjuice.policies.secrecy import masking

GENERATED = ["q7Vx2LmZ9rTb4KwP", "9f8e7d6c5b4a39281706"]
CHOSEN = [
    "Zm9v+YmFy/cXV4eA9==",
    "hunter2",
    "marlinspike",
    "Tr0ub4dor&3!",
    "p@ss-W0rd#1",
    "83749261",
]


def among_lines(text, line_end="\n"):
    return f"start\n{text}\nend of it\n".replace("\n", line_end)


@pytest.mark.parametrize(
    ("listed", "values"), [(spellings.SURE, GENERATED + CHOSEN), (spellings.LIKELY, GENERATED)]
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
def test_no_part_of_a_value_is_left_and_the_note_has_it(listed, values, line_end):
    for spelling in spellings.listed(listed):
        for value in values:
            text = among_lines(spelling.replace("§", value), line_end)
            masked = masking.of(text)
            assert masked, text
            assert value[:5] not in masked.text and value[-4:] not in masked.text, text
            assert masked.text.count("\n") == text.count("\n")
            assert value in masked.note()


def test_masks_placeholders_and_code_are_no_secrets():
    look_alikes = spellings.listed(spellings.NONE)
    assert [text for text in look_alikes if secrecy.holds_secret(among_lines(text))] == []


def test_a_value_with_spaces_is_masked_to_its_end():
    for line in ("password: my dog 8 it", 'x PASSWORD="my dog 8 it"', "a=1;Password=m7 dog 8 it;"):
        assert "dog" not in masking.of(line).text


def test_a_labelled_value_is_masked_where_it_has_no_label():
    masked = masking.of(f"API_KEY={GENERATED[0]}\nok\nrejected {GENERATED[0]} twice\n")
    assert masked.text.split("\n")[2] == f"rejected {masking.MASK} twice"
    assert f"3: rejected {GENERATED[0]} twice" in masked.note()


def test_json_stays_json_and_a_long_line_is_quoted_in_part():
    users = [{"name": "x" * 400, "password": 83749261}, {"name": "y", "password": 'a"b\\c9'}]
    masked = masking.of(json.dumps(users))
    assert [user["password"] for user in json.loads(masked.text)] == [masking.MASK] * 2
    assert "83749261" in masked.note() and len(masked.note()) < 300


def test_a_table_in_a_json_string_leaves_the_json_whole():
    masked = masking.of(json.dumps({"text": 'id,password\n1,"hunter2"\n2,hunter3\\', "n": 1}))
    assert json.loads(masked.text)["n"] == 1 and "hunter" not in masked.text


@pytest.mark.parametrize(
    "line",
    ["export API_KEY=§", "- name: DB_PASSWORD\n  value: §", "+ mysql -p§", "<a:token>§</a:token>"],
)
def test_a_mask_ends_with_its_line_inside_a_json_string(line):
    text = f"start\n{line}\nnext"
    masked = masking.of(json.dumps({"text": text.replace("§", GENERATED[0]), "n": 1}))
    assert json.loads(masked.text) == {"text": text.replace("§", masking.MASK), "n": 1}


def test_nothing_is_lost_whatever_stands_around_a_secret():
    """Each line that the stored text lacks is in the note."""
    rng = random.Random(1)
    pieces = spellings.listed(spellings.SURE + spellings.NONE)
    for _ in range(300):
        parts = [
            piece[: rng.randrange(8, 90)] + rng.choice(" \n\n") for piece in rng.sample(pieces, 3)
        ]
        text = "".join(parts).replace("§", rng.choice(GENERATED + CHOSEN)).replace("\x1b", "")
        if masked := masking.of(text):
            for line, stored in zip(text.split("\n"), masked.text.split("\n"), strict=True):
                assert line == stored or line.strip() in masked.note()


@pytest.mark.parametrize(
    ("harmless", "line"),
    [
        ("cache hit for key 1\n", "the API key q7Vx2LmZ9rTb\n"),
        ("a PASSED b\n", "a PASSED_TOKEN=q7Vx2LmZ9rTb\n"),
        ("a bypass=1\n", "a db_pass=q7Vx2LmZ9rTb\n"),
        ("a tokens. b\n", "a tokens.secret=q7Vx2LmZ9rTb\n"),
        ("a\\nkeys=1\n", "a_secret_signkeys=1 api_keys=q7Vx2LmZ9rTb\n"),
        ("key", " api_key=q7Vx2LmZ9rTb\n"),
    ],
)
def test_copies_of_a_harmless_name_do_not_hide_a_label_like_it(harmless, line):
    text = harmless * 3 + line + harmless
    assert [text[start:stop] for start, stop in set(masking.spans_in(text))] == ["q7Vx2LmZ9rTb"]


@pytest.mark.parametrize(
    "line",
    [
        "ii  passwd      1:4.13+dfsg1-1+deb12u1   amd64  change and administer password data",
        "Setting up passwd (1:4.13+dfsg1-1+deb12u1) ...",
    ],
)
def test_the_version_of_a_package_is_no_secret(line):
    assert masking.of(among_lines(line)) is None
