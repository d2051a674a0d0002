import json
import shlex

import pytest

from tests.support import cli
from tinyjuice.storage import store
from tinyjuice.storage.retrieval import take

ROWS = [{"id": n, "name": f"item-{n}", "state": "ok"} for n in range(300)]
ROWS[77]["state"] = "실패"
DOCUMENT = {"items": ROWS, "versions": {f"1.{n}.0": {"n": n} for n in range(200)}}
ONE_LINE = json.dumps(DOCUMENT)
JSON_LINES = "".join(f"{json.dumps(row)}\n" for row in ROWS)
ROW_77 = '{"id":77,"name":"item-77","state":"\\uc2e4\\ud328"}'


@pytest.mark.parametrize(
    "text",
    [
        ONE_LINE,
        json.dumps(DOCUMENT, indent=2).replace("\n", "\r\n"),
        f"\ufeff\x1b[1m{ONE_LINE}\x1b[0m\n",
        f'[WARN] old\n{{"notice": 1}}\nHTTP/2 200\n\n{ONE_LINE}\n[done] in 3 s\n',
        f"warning\n[1]\n{ONE_LINE}",
        f"response: {ONE_LINE} (200)",
    ],
    ids=["one line", "indented", "coloured", "among lines", "after a small array", "labelled"],
)
def test_paths_find_their_values(text):
    assert json.loads(take(text, path=".items[10:200]")) == ROWS[10:200]
    assert json.loads(take(text, path=".items[-2:][0]")) == ROWS[-2]
    assert take(text, path='.versions["1.7.0"].n') == "7\n"
    assert take(text, path=".versions[5:7]") == '{\n"1.5.0":{"n":5},\n"1.6.0":{"n":6}\n}\n'
    assert json.loads(take(text, path=".")) == DOCUMENT


def test_json_lines_are_an_array_and_stay_json_lines():
    part = take(f"starting\n{JSON_LINES}done\n", path=".[3:90]")
    assert list(map(json.loads, part.splitlines())) == ROWS[3:90]


def test_values_keep_their_spelling():
    row = f'{{"a":1.10,"a":1E400,"b":{"9" * 5000},"c":"\\u00e9\\/ \\" \\ud83d","d":NaN,"e":-0}}'
    assert take(f"[ 0, {row.replace(',', ' ,  ')} ]", path=".[1:]") == f"[\n{row}\n]\n"
    assert take(row, path=".a") == "1E400\n"


def test_a_path_goes_through_json_in_a_string_and_slices_any_other():
    text = json.dumps({"body": json.dumps({"inner": JSON_LINES}), "note": "[x] héllo"})
    assert take(text, path=".body.inner[77:78]") == f"{ROW_77}\n"
    assert take(text, path=".note[4:6]") == '"hé"\n'
    assert take(text, grep="item-77") == f"1:.body.inner[77]: {ROW_77}\n"


@pytest.mark.parametrize(
    ("path", "message"),
    [
        (".item", 'The JSON has no .item: its members are "items", "versions".'),
        (".items[300]", "it is an array of 300, counted from 0"),
        (".items[300:400]", "it is an array of 300"),
        (".items.id", ".items has no .id: it is an array"),
        (".items[1].id.x", ".items[1].id has no .x: it is 1."),
        (".items[1].name.x", "a string that holds no JSON"),
        (".versions.x", "and 180 more"),
    ],
)
def test_a_path_to_nothing_says_what_is_there(path, message):
    with pytest.raises(LookupError) as caught:
        take(ONE_LINE, path=path)
    assert message in str(caught.value)


@pytest.mark.parametrize("text", [json.dumps(ROWS, indent=1)[:-500], ONE_LINE[:-9], "[" * 100_000])
def test_no_piece_of_broken_json_passes_for_the_whole(text):
    with pytest.raises(LookupError, match="no whole JSON"):
        take(text, path=".[0]")


@pytest.mark.parametrize("pattern", ["item-77", "실패", '"id": 77,', r'^\{"id": 77\b', "77.*ud328"])
def test_grep_gives_the_row_with_its_path(pattern):
    assert take(f"warning\n{ONE_LINE}\n", grep=pattern) == f"2:.items[77]: {ROW_77}\n"


def test_grep_finds_names_and_keeps_positions_inside_a_slice():
    assert take(ONE_LINE, grep=r"1\.150\.0") == '1:.versions["1.150.0"]: {"n":150}\n'
    assert take(ONE_LINE, grep="versions").endswith(" more characters at this path]\n")
    assert take(ONE_LINE, path=".items[70:80]", grep="item-.7") == f".items[77]: {ROW_77}\n"
    with pytest.raises(LookupError, match="No row matches"):
        take(ONE_LINE, path=".items[70:80]", grep="item-99")


def test_grep_gives_a_slice_of_a_long_string():
    text = json.dumps({"n": 1, "log": "é\n" * 3000 + "needle" + "x" * 3000}, indent=1)
    path, value = take(text, grep="needle").removeprefix("3:").split(": ")
    assert path == ".log[5800:6206]"
    assert take(text, path=path) == value


def test_a_row_of_a_second_document_names_its_line():
    text = f"{ONE_LINE}\n---\n{json.dumps(ROWS[50:150])}\n"
    first, second = take(text, grep="item-77").splitlines()
    assert first == f"1:.items[77]: {ROW_77}"
    assert second == f"3:--lines 3 --path '.[27]': {ROW_77}"
    done = cli("retrieve", store.put(text), *shlex.split(second[2:].partition(": ")[0]))
    assert json.loads(done.stdout) == ROWS[77]


def test_a_match_beside_the_json_is_not_passed_over():
    assert "item-77 failed" in take(f"item-77 failed: {ONE_LINE}", grep="item-77")


def test_short_lines_of_json_are_printed_as_lines():
    assert take(JSON_LINES, grep="item-77") == f"78:{json.dumps(ROWS[77])}\n"


@pytest.mark.parametrize("depth", [900, 100_000])
def test_json_too_deep_to_walk_can_still_be_searched(depth):
    found = take(f'{"[" * depth}"needle"{" " * 3000}{"]" * depth}', grep="needle")
    assert "needle" in found
    assert len(found) < 3000
