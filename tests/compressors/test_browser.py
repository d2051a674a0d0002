import re

import pytest

from tests.compressors.support import draft, view
from tests.pinned_views import cases
from tests.support import hook
from tinyjuice.compressors import browser

CONTROL = r"(?:link|button|checkbox|radio|textbox|combobox|option|tab)"


def recorded(name):
    return cases.load(f"browser/{name}").call.output


def playwright(tree):
    return view("browser", f"### Snapshot\n```yaml\n{tree}```").body.split("\n")[3:-1]


def devtools(*nodes):
    lines = [f"  uid=1_{at} {node}" for at, node in enumerate(nodes, 1)]
    root = 'uid=1_0 RootWebArea "Shop" url="https://shop.example/a?b#c"'
    body = view("browser", "\n".join([root, *lines])).body
    return [line.strip() for line in body.partition(root)[2].split("\n")[1:]]


def unfolded(body):
    """Each fold written out again, as its reader would."""
    lines, form = [], None
    for line in body.split("\n"):
        if heading := re.fullmatch(r"\[rows below hold the values for: (.*)\]", line):
            form = re.sub(r"<(\d)>", r"{\1}", heading[1])
        elif form and not line:
            form = None
        else:
            lines.append(form.format(None, *line.split(" ")) if form else line)
    return lines


@pytest.mark.parametrize("page", ["form-and-table", "prose"])
def test_every_control_keeps_its_label_state_and_ref(page):
    for server, control in (
        ("playwright", rf"- ({CONTROL}\b.*?\[ref=\w+\])"),
        ("devtools", rf"(uid=\w+ {CONTROL} .*?)(?: url=.*)?\n"),
    ):
        original = recorded(f"{server}-{page}")
        controls, body = re.findall(control, original), view("browser", original).body
        assert len(controls) > 10
        assert [one for one in controls if one not in body] == []


def test_lines_that_differ_only_in_their_refs_all_stay():
    buttons = "".join(
        f'- button "Delete this row" [ref=e{n}] [cursor=pointer]\n' for n in range(900)
    )
    result = hook(f"### Snapshot\n```yaml\n{buttons}```", tool="mcp__playwright__browser_snapshot")
    assert result.applied
    assert result.text.count('- button "Delete this row" [ref=e') == 900


def test_a_wrapper_stays_where_it_says_what_belongs_together():
    assert playwright(
        "- generic [ref=e1]:\n  - generic [ref=e2]:\n    - generic [ref=e3]: Fern\n"
        '    - button "Delete" [ref=e4] [cursor=pointer]:\n      - img [ref=e5]\n'
    ) == [
        "- generic [ref=e2]",
        "    - generic [ref=e3]: Fern",
        '    - button "Delete" [ref=e4]',
    ]


def test_a_cell_keeps_its_column_and_its_ref_if_it_has_a_state():
    assert playwright(
        '- row "a|b 7" [ref=e1]:\n  - cell "a|b" [ref=e2]\n  - cell [ref=e3]\n'
        '  - cell "7" [ref=e4] [cursor=pointer]\n'
    ) == ['- row [ref=e1]: | "a|b" |  | cell "7" [ref=e4] [cursor=pointer] |']


def test_lines_of_an_incremental_snapshot_stay_as_they_are():
    lines = ['- <changed> radio "Code" [checked] [ref=e5]:', "  - ref=e6 [unchanged]"]
    assert playwright("\n".join([*lines, ""])) == lines


def test_only_the_pieces_of_one_run_of_text_are_joined():
    assert devtools('"Sow "', '"now"', '"."', '"5"', '"Dismiss"', '"-"', '"a " focusable') == [
        'uid=1_1 "Sow now."',
        'uid=1_4 "5"',
        'uid=1_5 "Dismiss"',
        'uid=1_6 "-"',
        'uid=1_7 "a " focusable',
    ]


def test_only_addresses_of_the_same_site_become_relative():
    given = ["shop.example/a?b#d", "shop.example/a#d", "shop.example//x", "shop.example.org/a"]
    shown = devtools(*(f'link "L" url="https://{address}"' for address in given))
    assert [line.split('url="')[1][:-1] for line in shown] == [
        "#d",
        "/a#d",
        "https://shop.example//x",
        "https://shop.example.org/a",
    ]


@pytest.mark.parametrize("server", ["playwright", "devtools"])
def test_folds_lose_nothing(server):
    requests = recorded(f"{server}-network")
    assert unfolded(view("browser", requests).body) == requests.split("\n")
    console = recorded(f"{server}-console")
    shown = [line for line in unfolded(view("browser", console).body) if "`unit`" not in line]
    assert shown == [line for line in console.split("\n") if "`unit`" not in line]


def test_past_the_budget_only_successful_requests_go():
    status = {700: "500", 1500: "pending", 2222: "302"}
    lines = [f"reqid={n} GET https://a.example/{n} [{status.get(n, 200)}]" for n in range(6000)]
    body = view("browser", "\n".join(["## Network requests", *lines])).body
    assert "successful requests --lines" in body
    assert all(lines[n] in body for n in status)


def test_a_page_too_long_for_any_model_ends_in_a_gap(monkeypatch):
    monkeypatch.setattr(browser, "_MAX_PAGE_LINES", 2_000)
    links = "".join(f'- link "Plant" [ref=e{n}]\n' for n in range(2_600))
    body = view("browser", f"### Snapshot\n```yaml\n{links}```").body
    assert "[ref=e0]" in body
    assert body.endswith(":2603]")


@pytest.mark.parametrize("text", ["see [ref=e1]\n- item", "a RootWebArea", "x => [200]\n1\n2"])
def test_declines_text_that_only_has_a_mark(text):
    assert draft("browser", text) is None


def test_what_is_inside_a_control_goes_only_if_its_name_says_it():
    assert playwright(
        '- link "Sea fern" [ref=e1]:\n  - generic [ref=e2]:\n    - img "fern" [ref=e3]\n'
        "  - paragraph [ref=e4]: Sea fern\n  - paragraph [ref=e5]: Se\n"
    ) == ['- link "Sea fern" [ref=e1]', "  - paragraph [ref=e5]: Se"]
