import base64
import json
import random
import re
import shlex

import pytest

from tests.compressors.support import draft, lines_of, view
from tests.support import hook
from tinyjuice.base import json_path, limits
from tinyjuice.storage.retrieval import json_source, json_steps
from tinyjuice.view import tokens


def jobs(count):
    return [
        {"id": n, "queue": ("mail", "sms")[n % 2], "ms": 100 + n % 50, "error": None, "app": "shop"}
        for n in range(count)
    ]


def test_a_moderate_array_is_a_lossless_table_and_keys_beside_it_stay():
    result = view("json", json.dumps({"page": 1, "items": jobs(60), "next": None}, indent=2))
    lines = result.body.split("\n")
    assert lines[:5] == [
        "page: 1",
        "items: [60 rows]",
        " [every row] error: null; app: shop",
        " id|queue|ms",
        " 0|mail|100",
    ]
    assert (len(lines), lines[-1], result.lossy) == (65, "next: null", False)


def test_values_are_spelled_as_they_came():
    rows = [f'{{"id":{2**64 + n},"price":1.10,"x":NaN,"e":1E5,"k":{n},"k":-0}}' for n in range(60)]
    body = hook(f"[{','.join(rows)}]", "python export.py").text
    assert "price: 1.10; x: NaN; e: 1E5; k [again]: -0" in body
    assert f"\n{2**64 + 59}|59\n" in body


def test_strings_that_could_be_misread_keep_their_quotes():
    cells = ["12", "null", "", "a|b", " pad", "two\nlines", "\x1b[31m", "\ud83d", "[1]"]
    rows = [{"value": cell, "n": n} for n, cell in enumerate(cells)] + [{"n": 99}]
    lines = view("json", json.dumps(rows)).body.split("\n")[2:]
    assert [json.loads(line.rpartition("|")[0]) for line in lines[:-1]] == cells
    assert lines[-1] == "|99"


@pytest.mark.parametrize("pretty", [False, True])
def test_a_large_array_keeps_ends_errors_rare_values_and_outliers(pretty):
    rows = jobs(2000)
    rows[700]["error"], rows[900]["queue"], rows[1100]["ms"] = "lock lost", "fax", 98765
    text = json.dumps(rows, indent=1) if pretty else "\n".join(map(json.dumps, rows))
    result = view("json", text)
    shown = {int(line.split("|")[0]) for line in result.body.split("\n") if line[0].isdigit()}
    assert {0, 700, 900, 1100, 1999} <= shown
    assert len(shown) < 30
    in_gaps = []
    for gap in result.gaps:
        part = (
            "\n".join(lines_of(text, gap)).rstrip(",") if pretty else ",".join(lines_of(text, gap))
        )
        in_gaps += [row["id"] for row in json.loads(f"[{part}]")]
    assert sorted([*in_gaps, *shown]) == list(range(2000))


def test_rows_known_by_name_are_not_sampled():
    dice = random.Random(0)
    names = ["".join(dice.choices("ghijklmnop", k=9)) for _ in range(300)]
    body = view(
        "json", json.dumps([{"name": n, "v": f"1.{len(n)}.{i}"} for i, n in enumerate(names)])
    )
    assert all(name in body.body for name in names)


def test_columns_that_follow_from_another_are_said_once():
    messages = {"E1": "Expected a space after the comma", "W2": "This name is never used again"}
    rows = [
        {"code": code, "message": messages[code], "file": f"/home/dev/app/src/m{n}.py"}
        for n, code in enumerate(["E1", "W2"] * 15)
    ]
    assert view("json", json.dumps(rows)).body.split("\n")[1:6] == [
        "[by code] code|message",
        " E1|Expected a space after the comma",
        " W2|This name is never used again",
        "code|file=/home/dev/app/src/*",
        "E1|m0.py",
    ]


def test_an_object_of_objects_is_a_table_too():
    packages = {name: {"version": f"1.0.{n}", "dev": n > 1} for n, name in enumerate("abcd")}
    assert "[key]|version|dev\na|1.0.0|false" in view("json", json.dumps(packages)).body


def test_long_text_and_json_in_strings_are_unescaped():
    text = json.dumps({"body": 'Say "hi".\n' * 12 + "[… 3 rows]", "data": json.dumps(jobs(5))})
    body = view("json", text).body
    assert body.startswith('body: |\n Say "hi".\n')
    assert "(quoted)" in body
    assert "data: [JSON in a string] [5 rows]" in body


def test_api_links_are_left_out_by_name():
    links = {f"{name}_url": f"https://api.github.com/users/dev/{name}" for name in ("a", "b", "c")}
    user = {"login": "dev", "node_id": "MDQ6", "html_url": "https://github.com/dev", **links}
    result = view("json", json.dumps({"user": user, "title": "t" * 99}))
    assert "https://github.com/dev" in result.body
    assert "api.github" not in result.body
    assert result.lossy
    assert result.body.startswith("[left out: API links and node ids]")
    assert not view("json", json.dumps({"config": links})).lossy


def test_a_failure_deep_in_a_large_object_keeps_its_path():
    checks = {f"group{n}": {f"key{n}_{m}": f"value {m} " * 9 for m in range(9)} for n in range(300)}
    checks["group150"]["last_error"] = "disk full"
    result = view("json", json.dumps(checks, indent=2))
    assert "group150:" in result.body
    assert "last_error: disk full" in result.body
    assert tokens.estimate(result.body) < 9000


def test_bom_crlf_and_colour_change_nothing():
    text = json.dumps(jobs(400), indent=2)
    saved = "\ufeff\x1b[1m" + text.replace("\n", "\r\n") + "\x1b[0m\r\n"
    assert view("json", saved).body == view("json", text).body


@pytest.mark.parametrize(
    "text",
    [
        json.dumps(jobs(9))[:-20],
        json.dumps(jobs(9), indent=0)[40:],
        json.dumps(jobs(9), indent=2)[:-30],
        json.dumps(jobs(90)) + "\nstep done" * 50,
        "[INFO] started [ok]",
        "",
        '{"level":"info","msg":"up"}\n' * 9,
    ],
)
def test_declines_broken_json_and_application_logs(text):
    assert draft("json", text) is None


@pytest.mark.parametrize("depth", [limits.MAX_JSON_DEPTH + 1, 100_000])
def test_deep_nesting_is_past_the_limit(depth):
    with pytest.raises(limits.LimitError, match="nested"):
        draft("json", "[" * depth + "]" * depth)


def test_nesting_up_to_the_limit_is_read():
    depth = limits.MAX_JSON_DEPTH
    assert '"x"' in view("json", '{"k":' * depth + '"x"' + "}" * depth, budget=10**6).body


def random_value(dice, depth, leaves):
    kind = dice.random()
    if depth == 0 or kind < 0.25:
        leaves.append(f"leaf{len(leaves)}x")
        return leaves[-1] + dice.choice(["", "\n{: more" * 30, " |"])
    if kind < 0.6:
        return [random_value(dice, depth - 1, leaves) for _ in range(dice.randrange(5))]
    keys = dice.sample(["a", "b", "a.b", "", "x|y", "[key]"], dice.randrange(6))
    return {key: random_value(dice, depth - 1, leaves) for key in keys}


@pytest.mark.parametrize("seed", range(150))
def test_within_the_budget_no_value_is_lost(seed):
    dice, leaves = random.Random(seed), []
    document = [random_value(dice, 4, leaves) for _ in range(3)]
    result = view("json", json.dumps(document, indent=dice.choice([None, 1])), budget=10**6)
    assert not result.lossy
    assert [leaf for leaf in leaves if leaf not in result.body] == []


def fetch(text, flag):
    """What `retrieve` prints for a gap's flag, as a shell would pass it on."""
    name, path = shlex.split(flag)
    assert name == "--path"
    node = json_steps.follow(json_source.find(text), json_path.parse(path))
    printed = json_source.laid_out(node)
    return [json.loads(row) for row in printed.splitlines()] if node.is_run else json.loads(printed)


def gaps(body):
    return re.findall(r"\[… (\d+) ([a-z ]+) (--path '[^']*')\]", body)


@pytest.mark.parametrize(
    "wrap",
    [
        json.dumps,
        lambda rows: "\n".join(map(json.dumps, rows)),
        lambda rows: json.dumps({"it's $HOME": {"a b": rows}, "n": 1}, indent=2),
        lambda rows: json.dumps({"text": json.dumps({"rows": rows})}),
        lambda rows: json.dumps({f"k{row['id']}": row for row in rows}),
        lambda rows: "warning: slow\n" + json.dumps(rows),
    ],
)
def test_each_gap_has_a_path_to_exactly_its_rows(wrap):
    rows = jobs(900)
    rows[400]["queue"] = "fax"
    text = wrap(rows)
    body = view("json", text).body
    ids = [int(found) for found in re.findall(r"(?m)^ *(?:k\d+\|)?(\d+)\|", body)]
    assert 400 in ids
    for count, _, flag in gaps(body):
        fetched = fetch(text, flag)
        assert len(fetched) == int(count)
        ids += [row["id"] for row in (fetched.values() if isinstance(fetched, dict) else fetched)]
    assert sorted(ids) == list(range(900))


def test_the_summary_says_what_all_rows_held():
    rows = jobs(2000)
    rows[700]["error"] = "lock lost"
    del rows[800]["ms"]
    assert view("json", json.dumps(rows)).body.split("\n")[1] == (
        "[in all rows, shown or not: id: 0 to 1999; queue: mail ×1000, sms ×1000; "
        "ms: (absent) ×1, 100 to 149 ×1999; error: null ×1999, lock lost ×1]"
    )


def test_a_long_list_cannot_push_out_the_keys_after_it():
    versions = [f"{n // 100}.{n // 10 % 10}.{n % 10}-canary.{n * 7919}" for n in range(1500)]
    exports = {f"./{name}": {name: f"./lib/{name}.js", "x": [name] * 20} for name in "abcdefgh"}
    times = dict.fromkeys(versions, "2024-01-01T00:00:00.000Z")
    text = json.dumps({"versions": versions, "time": times, "exports": exports, "main": "i.js"})
    body = view("json", text).body
    assert all(f"./lib/{name}.js" in body for name in "abcdefgh")
    assert all(one in body for one in (f'"{versions[0]}"', f'"{versions[-1]}"', "main: i.js"))
    hidden = [fetch(text, flag) for _, _, flag in gaps(body) if ".versions[" in flag]
    shown = [version for version in versions if f'"{version}"' in body]
    assert sorted([*shown, *(one for part in hidden for one in part)]) == sorted(versions)


def kubernetes_object(number, kind):
    managed = [{"manager": "kubelet", "fieldsV1": {"f:status": {"f:phase": {}}}}]
    spec = {f"{kind}{n}": f"setting {number * n} " * 4 for n in range(20)}
    metadata = {"name": f"web-{number}", "managedFields": managed, "uid": f"{number:080}"}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, "spec": spec}


@pytest.mark.parametrize(("count", "kinds"), [(60, 1), (400, 1), (60, 12)])
def test_every_kubernetes_object_is_named(count, kinds):
    items = [kubernetes_object(n, f"Kind{'abcdefghijkl'[n % kinds]}") for n in range(count)]
    body = view("json", json.dumps({"kind": "List", "items": items}, indent=2)).body
    assert set(re.findall(r"web-(\d+)", body)) == set(map(str, range(count)))
    assert body.startswith("[left out: managedFields]")
    assert "kubelet" not in body


def test_managed_fields_stay_if_they_were_asked_for():
    text = json.dumps(kubernetes_object(1, "Pod"))
    command = "kubectl get pod web-1 -o json --show-managed-fields"
    assert "kubelet" in view("json", text, command=command).body


@pytest.mark.parametrize("size", [600, 30_000])
@pytest.mark.parametrize("encode", [base64.b64encode, base64.encodebytes])
def test_base64_and_path_data_are_cut_with_a_marker(size, encode):
    blob = encode(random.Random(0).randbytes(size)).decode()
    svg = f'<path d="M12 2{"c1.5 0 2.25-3.5 4 1 " * 30}z" fill="red"/>'
    text = json.dumps({"image": f"data:image/png;base64,{blob}", "icon": svg, "key": blob[:64]})
    body = view("json", text).body
    assert len(body) < 400
    assert all(one in body for one in ("data:image/png;base64,", 'fill="red"', blob[:64]))
    assert [fetch(text, flag)[:5] for _, _, flag in gaps(body)] == ["data:", "<path"]


def test_a_gap_in_a_long_text_has_the_path_to_its_characters():
    lines = [f"sentence {n} of a very long report" for n in range(3000)]
    text = json.dumps({"report": "\n".join(lines), "ok": True})
    body = view("json", text).body
    hidden = [line for _, _, flag in gaps(body) for line in fetch(text, flag).splitlines()]
    assert sorted(hidden + re.findall(r"sentence .*", body)) == sorted(lines)


def test_the_odd_value_of_a_long_list_or_map_stays():
    values = [100 + n % 40 for n in range(9000)]
    values[5000] = 987654
    assert re.search(r"\d,987654|987654,\d", view("json", json.dumps({"ms": values})).body)
    assert (
        "host5000: 987654"
        in view("json", json.dumps({f"host{n}": v for n, v in enumerate(values)})).body
    )
