import random
import re
from collections import Counter
from decimal import Decimal

import pytest

from tests.compressors.support import draft, job_of, view
from tinyjuice.compressors import records
from tinyjuice.compressors.records import summary, tables
from tinyjuice.view import tokens
from tinyjuice.view.draft import Draft
from tinyjuice.view.finish import finish
from tinyjuice.view.ranking import Rank


def body_of(lines, command="./run", **fields):
    return view("records", "\n".join(lines) + "\n", command=command, **fields).body


def requests(count):
    dice = random.Random(count)
    return [
        f"2026-03-01 10:{n // 60 % 60:02}:{n % 60:02} INFO request was served to id={n} "
        f"status=200 ms={dice.randrange(5, 60)}"
        for n in range(count)
    ]


def names(count):
    dice = random.Random(0)
    return ["".join(dice.choices("ghijklmnop", k=7)) for _ in range(count)]


def test_under_the_budget_each_line_can_be_rebuilt_in_order():
    lines = requests(60)
    lines.insert(30, "ERROR the pool is exhausted")
    rebuilt, form = [], None
    for line in body_of(lines).split("\n"):
        if line.startswith("[rows below"):
            form = re.sub(r"<\d>", "{}", line.partition(": ")[2][:-1])
        elif not line:
            form = None
        else:
            rebuilt.append(form.format(*line.split()) if form else line)
    assert rebuilt == lines


def test_lines_are_not_folded_where_that_saves_little():
    lines = [f"x={n * 7919} y={n * 104729} z={n * 1299709}" for n in range(60)]
    assert draft("records", "\n".join(lines), command="./run") is None


def test_past_the_budget_a_summary_speaks_for_all_and_the_odd_lines_stay():
    lines = requests(2000)
    lines[700] = lines[700].replace("status=200", "status=502")
    lines[900] = re.sub(r"ms=\d+", "ms=30412", lines[900])
    lines[1100] += " (veraltet)"
    body = body_of(lines)
    assert body.startswith(
        "[1999 lines, shown or not: 2026-03-01 <10:00:00 to 10:33:19> INFO request was served to "
        "id=<0 to 1999> status=<200 ×1998, 502 ×1> ms=<5 to 30412>]\n"
    )
    assert all(lines[at] in body for at in (0, 700, 900, 1100, 1999))
    assert tokens.estimate(body) < 400


def test_a_rarer_template_keeps_its_lines_if_there_is_room():
    lines = requests(3000)
    results = [f"epoch {n} reached accuracy 0.{n * 37 + 100}" for n in range(24)]
    for number, result in enumerate(results):
        lines.insert(number * 100, result)
    body = body_of(lines)
    assert all(result in body for result in results)


def test_an_access_log_is_one_template_whatever_the_browser():
    agents = ["curl/8.1", "Mozilla/5.0 (X11; Linux x86_64)", "Go-http-client/2.0"]
    lines = [
        f'10.0.0.{n % 200} - - [01/Mar/2026:10:00:{n % 60:02} +0000] "{"GET" if n % 3 else "POST"} '
        f'/items/{n} HTTP/1.1" {503 if n == 444 else 200} {n % 90 + 100} "-" "{agents[n % 3]}"'
        for n in range(900)
    ]
    body = body_of(lines)
    assert re.match(r"\[900 lines.*GET ×600, POST ×300.*200 ×899, 503 ×1", body)
    assert lines[444] in body


def test_failures_in_another_compressors_draft_keep_their_rank_and_text():
    lines = requests(2000)
    job = job_of("\n".join(lines), command="./run")
    given = Draft("log", job.lines)
    given.ranking.budget = job.budget
    given.ranking.ranks[500], given.ranking.ranks[600] = Rank.FAILURE, Rank.REPEATED_FAILURE
    records.fold(given, job, range(10, 2000))
    assert (given.ranking.ranks[500], given.ranking.ranks[600]) == (
        Rank.FAILURE,
        Rank.REPEATED_FAILURE,
    )
    body = finish(given, job).body
    assert all(part in body for part in (lines[500], lines[600], "[1990 lines"))


def random_column(dice):
    makers = [
        lambda: str(dice.randrange(-50, 10 ** dice.randrange(1, 22))),
        lambda: f"{dice.uniform(0, 900):.2f}",
        lambda: f"{dice.randrange(900)}ms",
        lambda: dice.choice(["200"] * 30 + ["404", "500", "502"]),
        lambda: f"2026-03-{dice.randrange(1, 29):02}T{dice.randrange(24):02}:00:00Z",
        lambda: dice.choice(["läuft", "停止", "ok", "null", "-"]),
        lambda: f"user{dice.randrange(500)}",
        lambda: f"1.{dice.randrange(30)}.{dice.randrange(30)}",
    ]
    usual, rare, share = dice.choice(makers), dice.choice(makers), dice.choice([0, 0.01, 0.4])
    return [(rare if dice.random() < share else usual)() for _ in range(dice.randrange(20, 300))]


@pytest.mark.parametrize("seed", range(300))
def test_a_summary_agrees_with_an_independent_count(seed):
    column = random_column(random.Random(seed))
    left = Counter(column)
    for part in summary.describe(column).split(", "):
        said, _, count = part.partition(" ×")
        assert left
        if said in left:
            assert left.pop(said) == int(count or len(column))
            continue
        assert left.total() == int(count or len(column))
        if " to " in said:
            order = str if "T" in said else lambda value: Decimal(value.removesuffix("ms"))
            assert said == f"{min(left, key=order)} to {max(left, key=order)}"
        else:
            assert len(left) == int(said.split()[0])
        left.clear()
    assert not left


@pytest.mark.parametrize(
    "column",
    [
        [f"{n}ms" for n in range(30)] + ["2s"],
        [f"2026-01-01T10:00:{n:02}+0{n % 2}:00" for n in range(30)],
        [f"1.{n}.0" for n in range(30)],
        [f"{n}/03/2026" for n in range(1, 30)],
    ],
)
def test_values_that_cannot_be_compared_have_no_range(column):
    assert " to " not in summary.describe(column)


def width(text):
    return sum(2 if char > "\u2e80" else 1 for char in text)


def padded(rows, between="  ", edge=""):
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    cells = (
        [one + " " * (w - width(one)) for one, w in zip(row, widths, strict=True)] for row in rows
    )
    return [edge + between.join(row) + edge for row in cells]


def ruled(lines, rule):
    return [lines[0], rule * len(lines[0]), *lines[1:]]


LAYOUTS = {
    "psql": lambda rows: ruled(padded(rows, " | "), "-"),
    "mysql": lambda rows: ["+---+", *ruled(padded(rows, " | ", "|"), "-"), "+---+"],
    "sqlite3 -box": lambda rows: ["┌──┐", *ruled(padded(rows, " │ ", "│"), "─"), "└──┘"],
    "sqlite3 -column": lambda rows: ruled(padded(rows), "-"),
    "sqlite3 -header": lambda rows: ["|".join(row) for row in rows],
    "kubectl": padded,
    "csv": lambda rows: [",".join(row) for row in rows],
    "csv with semicolons": lambda rows: [";".join(row) for row in rows],
    "tsv": lambda rows: ["\t".join(row) for row in rows],
}


def accounts(count):
    cities = ["東京", "São Paulo", "", "Köln", "北京市 朝阳区"]
    rows = [[str(n), cities[n % 5], "active", "eu-west", f"{n % 70}.5"] for n in range(count)]
    rows[count // 2][2] = "凍結"
    return [["ID", "CITY", "STATE", "REGION", "BALANCE"], *rows]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_every_layout_gives_the_same_columns(layout):
    header, *rows = accounts(40)
    (table,) = tables.find([*LAYOUTS[layout]([header, *rows]), "(40 rows)"])
    assert (table.names, table.columns) == (header, [list(one) for one in zip(*rows, strict=True)])


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_large_table_keeps_its_header_its_ends_and_its_odd_row(layout):
    body = body_of([*LAYOUTS[layout](accounts(2000)), "(2000 rows)"])
    assert "ID: 0 to 1999; " in body
    assert "STATE: active ×1999, 凍結 ×1" in body
    shown = re.findall(r"(?m)^\W*(ID|\d+)\W+\w", re.sub(r"(?m)^[\[(].*", "", body))
    assert {"ID", "0", "1000", "1999"} <= set(shown)
    assert body.endswith("(2000 rows)")
    assert tokens.estimate(body) < 600


def test_a_small_table_loses_only_its_padding():
    header, *rows = accounts(40)
    lines = body_of(LAYOUTS["mysql"]([header, *rows])).split("\n")
    assert lines[0] == "[all 40 rows have REGION: eu-west]"
    assert [line.split("|") for line in lines[1:]] == [[*r[:3], r[4]] for r in (header, *rows)]


def test_a_delimiter_within_a_cell_does_not_part_it():
    rows = accounts(40)
    rows[9][1] = "a | b"
    assert next(tables.find(LAYOUTS["psql"](rows))).columns[1][8] == "a | b"
    rows[9][1] = '"a, ""b"""'
    assert next(tables.find(LAYOUTS["csv"](rows))).columns[1][8] == '"a, ""b"""'


def test_rows_known_by_name_stay_longer_and_are_then_all_named():
    def units(count):
        rows = ([name, "loaded", f"{n * 7919} of {n * 31}"] for n, name in enumerate(names(count)))
        return body_of(padded([["UNIT", "LOAD", "TASKS"], *rows]))

    assert "[…" not in units(400)
    assert f"[every UNIT: {', '.join(names(1200))}]" in units(1200)


def test_the_depth_of_a_process_tree_stays():
    rows = [f"{n:>7} pts/0    00:00:00 {'  ' * (n % 4)}worker --id {n}" for n in range(60)]
    assert (
        draft("records", "\n".join(["    PID TTY          TIME CMD", *rows]), command="ps") is None
    )


@pytest.mark.parametrize(
    "lines",
    [
        ["Transfer Type      Interrupt", *(f"{' ' * (n % 3)}bLength   {n}" for n in range(30))],
        [f"\tKey {'abc'[n % 3]}: value" for n in range(30)],
        [f"10:00:{n:02},123 INFO got a, b and c" for n in range(30)],
        [f"[sender] make_file(file{n},*,2)" for n in range(30)],
        ["id | note", "---+-----", *(f"{n}  | one+\n   | two" for n in range(30))],
    ],
)
def test_what_only_looks_like_a_table_is_none(lines):
    assert list(tables.find("\n".join(lines).split("\n"))) == []


def expanded(count):
    return [
        line
        for n in range(count)
        for line in (
            f"-[ RECORD {n + 1} ]------",
            f"account_id    | {n}",
            f"account_state | {'frozen' if n == count // 2 else 'active'}",
            "home_region   | eu-west",
        )
    ]


def test_blocks_of_keys_become_rows_under_the_budget():
    assert body_of(expanded(30)).split("\n")[:4] == [
        "[a row for each block of keys]",
        "[all 30 rows have home_region: eu-west]",
        "title|account_id|account_state",
        "RECORD 1|0|active",
    ]


def test_an_odd_line_of_a_block_stays_under_its_own_title():
    body = body_of(expanded(3000))
    assert "account_id: 0 to 2999; account_state: active ×2999, frozen ×1]" in body
    assert re.findall(r"RECORD (\d+)", body.rpartition("| frozen")[0])[-1] == "1501"


@pytest.mark.parametrize("cap", [700, 2_000, 9_000])
def test_summaries_and_names_leave_room_under_a_hosts_cap(cap):
    rows = [[name, "loaded", str(n)] for n, name in enumerate(names(3000))]
    body = body_of([*padded([["UNIT", "LOAD", "TASKS"], *rows]), "", *requests(900)], max_chars=cap)
    assert len(body) <= cap


def test_a_document_that_quotes_some_records_is_left_alone():
    prose = [" ".join(names(n + 3)) for n in range(40)]
    assert draft("records", "\n".join([*prose, *requests(40)])) is None


def test_a_summary_does_not_pass_for_that_of_one_part_if_it_covers_more():
    def runs(count):
        return body_of([one for n in range(count) for one in (f"== run {n}", *requests(300 + n))])

    assert re.findall(r"== run (\d)\n\[(\d+) lines,", runs(3)) == [
        (str(n), str(300 + n)) for n in range(3)
    ]
    assert "[2736 lines in the 9 parts from here on" in runs(9)


def test_no_line_of_a_block_is_shown_without_the_blocks_first():
    block = "  File: f{0}\nSize: {0}\nMode: {1}\nChange: {0}\n Birth: -"
    body = body_of([block.format(n, "setuid" if n == 700 else "plain") for n in range(1500)])
    after_gaps = re.findall(r"(?m)^\[….*\n(.*)", body)
    assert after_gaps == ["  File: f700", "  File: f1499"]
