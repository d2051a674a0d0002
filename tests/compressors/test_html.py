import pytest

from tests.compressors.support import draft, lines_of, view
from tinyjuice.base import limits

PAGE = """\
<!DOCTYPE html>
<html><head><title>Kettles &amp; pots</title><style>p { color: red }</style></head>
<body class="sidebar">
<nav><a href="/">Home</a></nav><div class="sidebar">Other pages</div>
<script>document.write("<div>tracking</div>")</script>
<h1>Kettles<a href="#top">¶</a></h1>
<p>Boil <b>fresh</b>
water.<br>Then wait 10<sup>2</sup> s.</p><div>one</div><div>two</div>
<ol start="3"><li><p>Fill</p><ul><li>cold</ul><li>Heat</ol>
<table><tr><th>Model<th>Litres<tr><td><p>K1</p><td><tr><td>K2<td>1.7</table>
<pre><span>if</span> hot:
    pour(&lt;tea&gt;)</pre>
<aside>Mind the steam.</aside><img alt="A kettle"><!-- draft -->
<footer>Legal</footer>
</body></html>
"""


def test_a_page_becomes_readable_text():
    result = view("html", PAGE)
    assert result.lossy
    assert result.body.split("\n")[1:] == [
        "Kettles & pots",
        "# Kettles",
        "Boil fresh water.",
        "Then wait 10^2 s.",
        "one",
        "two",
        "3. Fill",
        "  - cold",
        "4. Heat",
        "Model | Litres",
        "K1 |",
        "K2 | 1.7",
        "```",
        "if hot:",
        "    pour(<tea>)",
        "```",
        "Mind the steam.",
        "[image: A kettle]",
    ]


def test_bom_crlf_and_capitals_change_nothing():
    saved = "\ufeff" + PAGE.replace("\n", "\r\n").replace("<p>", "<P>").replace("html", "HTML")
    assert view("html", saved).body == view("html", PAGE).body


def test_response_headers_and_trailing_output_stay():
    body = view("html", f"HTTP/1.1 404 Not Found\r\nServer: x\r\n\r\n{PAGE}took 3s\ud83d").body
    assert "HTTP/1.1 404 Not Found\nServer: x\nKettles & pots" in body
    assert "took 3s" in body


def test_a_page_that_is_cut_short_is_read_as_far_as_it_goes():
    assert view("html", PAGE[: PAGE.index("<td>1.7") + 3]).body.endswith("K2")


def test_an_index_of_links_keeps_their_addresses():
    items = "".join(f'<li><a href="v{n}.tgz">Release number {n}</a>' for n in range(9))
    assert "- Release number 8 <v8.tgz>" in view("html", f"<html><ul>{items}</ul>").body


def test_a_table_that_lays_out_the_page_is_not_one_row():
    page = f"<html><table><tr><td><h2>Notes</h2><p>{'word ' * 20}<td><p>Beside</table>"
    assert view("html", page).body.split("\n")[1::2] == ["## Notes", "Beside"]


def test_a_long_page_keeps_its_headings_and_gaps_name_source_lines():
    paragraphs = "".join(f"<p>Part {{n}}.{m} {'says little. ' * 15}</p>\n" for m in range(12))
    page = "<html><body>\n" + "".join(
        f"<h2>Topic {n}</h2>\n{paragraphs.format(n=n)}" for n in range(40)
    )
    result = view("html", page)
    assert all(f"## Topic {n}\nPart {n}.0" in result.body for n in range(40))
    left_out = {line for gap in result.gaps for line in lines_of(page, gap)}
    assert left_out
    for line in page.split("\n"):
        if line.startswith("<p>"):
            assert (line in left_out) != (line[3:20] in result.body)


WORDS = "Enough words to be worth reading as a page. " * 3


@pytest.mark.parametrize(
    "text",
    [
        f'<?xml version="1.0"?><rss><channel><title>{WORDS}</title><p>{WORDS}</p></channel></rss>',
        f"<svg><title>a</title><path/><a>{WORDS}</a></svg>",
        f"<project>\n<body>{WORDS}</body></project>",
        f"<table><row><cell>{WORDS}</cell></row></table>",
        f'<!doctype html><div id="app"></div><script>{WORDS}</script>',
        WORDS,
        "",
    ],
)
def test_declines_other_xml_and_pages_without_text(text):
    assert draft("html", text) is None


def test_a_fragment_that_a_command_printed_was_wanted_for_its_markup():
    assert draft("html", f"<div><p>{WORDS}</p></div>")
    assert draft("html", f"<div><p>{WORDS}</p></div>", command="./render card") is None


@pytest.mark.parametrize("opening", ["<div>", "<div/>", "<div></span>", "<ul><li>", "<b>"])
def test_deep_nesting_is_past_the_limit(opening):
    with pytest.raises(limits.LimitError, match="nested"):
        draft("html", "<html>" + opening * 60_000)


def test_unclosed_items_and_nesting_within_the_limit_are_read():
    assert draft("html", "<html><ul>" + "<li><font>item" * 3000)
    assert WORDS.strip() in view("html", "<html>" + "<div>" * 1900 + WORDS).body


def text_of(markup):
    return view("html", f"<html><p>{WORDS}</p>{markup}").body.split("\n")[2:]


def test_a_cell_that_spans_rows_leaves_the_others_in_their_columns():
    rows = "<tr><td rowspan=2>K1<td>red<td>5<tr><td>blue<td>7<tr><td colspan=2>all<td>12"
    assert text_of(f"<table>{rows}</table>") == [
        "[2 rows] K1 | red | 5",
        "[spanned] | blue | 7",
        "[2 columns] all | 12",
    ]


def test_hidden_text_and_the_state_of_a_form_are_marked():
    assert text_of(
        '<div style="display: none"><p>Payment failed<p>Try again</div>'
        "<p>Now <b hidden>sold out</b> in stock<p><input type=checkbox checked>Gift"
        "<select><option>S<option selected>M</select>"
    ) == [
        "[hidden] Payment failed",
        "[hidden] Try again",
        "Now [hidden] sold out [end of hidden] in stock",
        '[input type="checkbox" checked] Gift S M [selected]',
    ]


def test_an_alert_is_never_navigation():
    assert text_of('<div class="sidebar"><p role="alert">Card expired</div>') == ["Card expired"]


def test_an_odd_row_of_a_long_table_stays_under_its_headings():
    def table(odd):
        states = ["bloqué" if n == odd else "payé" for n in range(2000)]
        rows = "".join(f"<tr><td>{n}<td>{state}\n" for n, state in enumerate(states))
        return f"<table><tr><th>Number<th>State\n{rows}</table>"

    page = f"<html><h2>May</h2>{table(-1)}<h2>June</h2>{table(1234)}"
    body = view("html", page).body
    assert len(body) < len(page) / 4
    assert "1234 | bloqué" in body.partition("## June\nNumber | State\n")[2]


def test_a_definition_is_never_shown_without_its_term():
    text = "".join(f"<p>Of f{{n}}: {word} {WORDS}" for word in ("first", "second", "third"))
    terms = "".join(f"<dt>f{n}()<dd>{text.format(n=n)}\n" for n in range(60))
    page = f"<html><dl>{terms}<dt>g()<dd>{text.format(n=60)}<p>TypeError: no kettle\n</dl>"
    lines = view("html", page, max_chars=2500).body.split("\n")
    assert "g()" in lines[: lines.index("TypeError: no kettle")]


def test_a_gap_holds_the_text_of_blocks_that_span_lines():
    words = [f"w{n}x{n * 7919 % 1009}" for n in range(3000)]
    for tag in ("p", "pre"):
        page = f"<html>\n<{tag}>" + ".\n".join(words) + f"</{tag}><p>End</p>\n"
        result = view("html", page, max_chars=3000)
        fetched = "\n".join(line for gap in result.gaps for line in lines_of(page, gap))
        assert result.gaps
        assert all(word in result.body or word in fetched for word in words)
        assert result.body.count("```") == (2 if tag == "pre" else 0)
