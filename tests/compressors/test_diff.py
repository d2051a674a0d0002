import difflib
import json
import random
import re

import pytest

from tests.support import hook

SOURCE = [f"    result_{n} = transform(previous_{n}, options)" for n in range(600)]


def diff(path, old, new, context=3):
    lines = difflib.unified_diff(old, new, f"a/{path}", f"b/{path}", n=context, lineterm="")
    return "\n".join([f"diff --git a/{path} b/{path}", "index 1111111..2222222 100644", *lines, ""])


def edited(every):
    return [f"{line} # new" if n % every == 5 else line for n, line in enumerate(SOURCE)]


def changed_lines(text):
    return [line for line in text.splitlines() if re.match(r"[-+](?!-- a/|\+\+ b/)", line)]


@pytest.mark.parametrize("colour", [False, True])
def test_every_one_of_300_changed_lines_stays(colour):
    plain = "".join(
        diff(f"m{n}.py", SOURCE, edited(12)).replace("result", f"r{n}") for n in range(3)
    )
    text = re.sub(r"(?m)^[-+].*", "\x1b[31m\\g<0>\x1b[m", plain) if colour else plain
    result = hook(text, "git diff")
    assert result.applied
    assert changed_lines(result.body) == changed_lines(plain)
    assert len(changed_lines(plain)) == 300


def test_wide_context_keeps_three_lines_past_the_budget():
    lines = hook(diff("m.py", SOURCE, edited(500), 200), "git diff -U200").body.splitlines()
    at = lines.index(f"-{SOURCE[505]}")
    assert lines[at - 4].startswith("@@ [-503 +503]")
    assert lines[at - 3 : at] == [f" {line}" for line in SOURCE[502:505]]


@pytest.mark.parametrize(("context", "option"), [(20, "-U20"), (200, "-W")])
def test_context_that_was_asked_for_stays(context, option):
    text = diff("m.py", SOURCE, edited(500), context)
    assert text.partition("@@")[2].rstrip() in hook(text, f"git diff {option}").text


@pytest.mark.parametrize("seed", range(5))
def test_each_piece_of_a_hunk_says_where_it_starts(seed):
    draw = random.Random(seed)
    new = [line for line in SOURCE if draw.random() > 0.05]
    for number in range(30):
        new.insert(draw.randrange(len(new)), f"    added_{number}()")
    body = hook(diff("m.py", SOURCE, new), "git diff").body
    _, *pieces = re.split(r"(?m)^@@ \[?-(\d+)\S* \+(\d+).*\n", body)
    assert body.count("@@ [") > 30 and "[…" not in body
    for old_start, new_start, piece in zip(*[iter(pieces)] * 3, strict=True):
        for source, start, others in ((SOURCE, old_start, "+"), (new, new_start, "-")):
            lines = [line[1:] for line in piece.splitlines() if line[0] != others]
            assert lines == source[int(start) - 1 :][: len(lines)]


def test_a_reader_that_cannot_retrieve_gets_every_line_in_its_place():
    text = "\n".join(difflib.unified_diff(SOURCE, edited(40), "a", "b", lineterm=""))
    assert hook(text, "diff -u a b", can_retrieve=False).text == text


@pytest.mark.parametrize("colour", [False, True])
@pytest.mark.parametrize("ending", ["\r", "  ", "\t", "\x1b[1m!", "\b"])
def test_an_invisible_difference_stays(ending, colour):
    text = diff("m.py", SOURCE, [line + ending * (n % 40 == 5) for n, line in enumerate(SOURCE)])
    if colour:
        text = re.sub(r"(?m)^[-+@].*", "\x1b[32m\\g<0>\x1b[m", text)
    result = hook(text, "git diff")
    assert result.applied
    assert f"\n-{SOURCE[45]}\n+{SOURCE[45]}{ending}\n" in result.body


def test_colours_of_a_graph_or_a_later_command_make_no_word_diff():
    text = re.sub(r"(?m)^[-+@].*", "\x1b[32m\\g<0>\x1b[m", diff("m.py", SOURCE, edited(40)))
    text = f"\x1b[31m|\x1b[m * 1234567 Merge\n{text}3 \x1b[32mpassed\x1b[0m\n"
    assert "{+" not in hook(text, "./show-all").text


def context_diff(path):
    return difflib.context_diff(SOURCE, edited(12), f"old/{path}", f"new/{path}", lineterm="")


def plain_diff(path):
    yield f"diff -r old/{path} new/{path}"
    for n in range(5, 600, 4):
        yield from (f"{n}c{n}", f"< {SOURCE[n]}", "---", f"> {SOURCE[n]} # new")


def headless_diff(path):
    return diff(path, SOURCE, edited(8)).splitlines()[6:]


@pytest.mark.parametrize("write", [context_diff, plain_diff, headless_diff])
def test_only_the_cap_cuts_other_formats(write):
    text = "\n".join(
        line.replace("result", f"r{n}") for n in range(4) for line in write(f"m{n}.py")
    )
    assert hook(text, "./compare").text.count("# new") == text.count("# new")
    assert len(hook(text, "./compare", max_chars=9000).text) <= 9000


def test_a_deleted_file_keeps_its_declarations_past_the_budget():
    old = [f"def step_{n}():" if n % 50 == 1 else line for n, line in enumerate(SOURCE)]
    text = diff("gone.py", old, []).replace("index ", "deleted file mode 100644\nindex ")
    lines = hook(text, "git diff").body.splitlines()
    assert lines[1:4] == ["diff gone.py", "deleted file mode 100644", "@@ -1,600 +0,0 @@"]
    assert lines[5:-1] == [f"-def step_{n}():" for n in range(1, 600, 50)]
    assert lines[-1].startswith("[… the rest of the deleted file --lines")
    short = diff("gone.py", old[:60], []).replace("index ", "deleted file mode 100644\nindex ")
    assert old[59] in hook(short, "git diff").text


def test_removed_lines_that_look_like_headers_stay():
    old = ["-- a/x.sql", *SOURCE]
    body = hook(diff("q.sql", old, ["++ b/x.sql", *edited(40)]), "git diff").body
    assert "\n--- a/x.sql\n+++ b/x.sql\n" in body


def test_renames_binaries_and_combined_diffs_keep_their_facts():
    facts = (
        "diff --git a/old.py b/new.py\nrename from old.py\nrename to new.py\n",
        "Binary files a/logo.png and b/logo.png differ\n",
        "diff --cc both.py\n",
        "@@@ -1,2 -1,2 +1,2 @@@\n  kept\n- ours\n -theirs\n++merged\n",
    )
    text = f"{facts[0]}diff --git a/logo.png b/logo.png\nindex 1..2\n{facts[1]}"
    text += f"{facts[2]}index 1,2..3\n--- a/both.py\n+++ b/both.py\n{facts[3]}"
    result = hook(text + diff("m.py", SOURCE, edited(40)), "git show")
    assert result.applied
    assert all(fact in result.body for fact in ("diff rename from old.py to new.py\n", *facts[1:]))


def test_hunk_that_was_cut_short_is_left_whole():
    text = diff("a.py", SOURCE, edited(40)) + diff("b.py", SOURCE, edited(500), 30)
    lines = text.splitlines()[:-20]
    assert hook("\n".join(lines), "git diff | head -200").body.endswith("\n".join(lines[-40:]))


def test_word_diff_is_not_misread():
    text = re.sub(r"(?m)^-  .*\n\+(.*) # new", r"\1 {+# new+}", diff("m.py", SOURCE, edited(40)))
    assert hook(text, "git dw").text.count("{+# new+}") == 15


LOCKS = {
    "uv.lock": '[[package]]\nname = "{0}"\nversion = "{1}"\nhash = "{2}"\n',
    "package-lock.json": '    "node_modules/{0}": {{\n      "version": "{1}",\n      "x": "{2}"',
    "yarn.lock": '{0}@^1.0.0:\n  version "{1}"\n  integrity {2}\n',
    "pnpm-lock.yaml": "  {0}@{1}:\n    resolution: {{integrity: {2}}}\n",
    "Gemfile.lock": "    {0} ({1})\n      {2}",
    "go.sum": "{0} {1} h1:{2}=",
}


@pytest.mark.parametrize("name", LOCKS)
def test_lockfile_says_which_packages_moved(name):
    v = "v" if name == "go.sum" else ""

    def lock(versions):
        entries = (LOCKS[name].format(p, v + n, f"sha{n}" * 12) for p, n in versions.items())
        return "\n".join(entries).split("\n")

    old = {f"lib{n}": "1.0.0" for n in range(9)} | {"same": "3.0.0", "gone": "0.1.0"}
    new = {f"lib{n}": "2.0.0" for n in range(9)} | {"same": "3.0.0", "fresh": "0.2.0"}
    lines = hook(diff(name, lock(old), lock(new)), "git diff").body.splitlines()
    changed = ", ".join(f"lib{n} {v}1.0.0 -> {v}2.0.0" for n in range(9))
    assert lines[2:5] == [
        f"[packages changed: {changed}]",
        f"[packages added: fresh {v}0.2.0]",
        f"[packages removed: gone {v}0.1.0]",
    ]
    assert len(lines) == 6


def test_lockfile_that_changed_only_hashes_is_shown():
    old, new = ([f'hash = "{word}{n}"' for n in range(30)] for word in ("old", "new"))
    assert hook(diff("uv.lock", old, new), "git diff").text.count("hash = ") == 60


def test_lockfile_shows_a_new_hash_or_host_amid_upgrades():
    def lock(version, host, digest):
        entry = '[[package]]\nname = "{}"\nversion = "{}"\nurl = "https://{}/x"\nhash = "{}"\n'
        entries = [
            entry.format(f"lib{n}", version, "registry.example", version * 9) for n in range(20)
        ]
        entries[7] = entry.format("moved", version, host, version * 9)
        entries[14] = entry.format("same", "3.0", "registry.example", digest)
        return "\n".join(entries).split("\n")

    old, new = lock("1.0", "registry.example", "aaa"), lock("2.0", "mirror.example", "bbb")
    body = hook(diff("uv.lock", old, new), "git diff").body
    assert "added lines: https://mirror.example" in body
    assert ' name = "same"' in body
    assert '-hash = "aaa"\n+hash = "bbb"' in body
    assert 'name = "lib3"' not in body


@pytest.mark.parametrize("seed", range(20))
def test_what_is_left_out_of_a_long_line_is_the_same_on_both_sides(seed):
    dice = random.Random(seed)
    old = [f"word{dice.randrange(30 if seed % 2 else 9000)}" for _ in range(2000)]
    new, marks = old.copy(), [f"MARK{n}x" for n in range(5)]
    for mark in marks:
        at = dice.randrange(len(new))
        new[at : at + dice.randrange(4)] = [mark] * dice.randrange(1, 4)
    result = hook(diff("prompt.txt", [" ".join(old)], [" ".join(new)]), "git diff")
    assert result.applied
    assert [result.body.count(mark) for mark in marks] == [new.count(mark) for mark in marks]


def test_a_rebuilt_bundle_says_that_changes_are_left_out():
    old, new = ("".join(f"function {v}{n}({v}){{return {v}}}" for n in range(900)) for v in "ab")
    body = hook(diff("app.min.js", [old], [new]), "git diff").body
    assert "changes are left out" in body
    assert len(body) < 3000


def test_bundle_shows_where_it_changed():
    old, new = (f"{'a();' * 2000}limit={n};{'b();' * 2000}" for n in (60, 80))
    body = hook(diff("app.min.js", [old], [new]), "git diff").body
    assert re.search(r"\n-.*limit=60;.*\n\+.*limit=80;", body)
    assert len(body) < 900


def test_past_the_cap_every_file_has_its_counts_and_a_range():
    text = "".join(diff(f"m{n}.py", SOURCE, edited(12)) for n in range(20))
    result = hook(text + diff("small.py", ["a"], ["b"]), "git diff", max_chars=9000)
    assert len(result.text) <= 9000
    assert all(f"diff m{n}.py [+50 -50]\n" in result.body for n in range(20))
    assert re.search(r"diff m19.py \[\+50 -50\]\n\[… \d+ lines --lines \d+:\d+\]", result.body)
    assert result.body.endswith("-a\n+b")


def test_files_that_find_no_room_are_counted_apart_from_the_last_one_named():
    text = "".join(diff(f"m{n}.py", SOURCE, edited(200)) for n in range(200))
    body = hook(text, "git diff", max_chars=3000).body
    unnamed = re.search(r"\n\[no room to name (\d+) more files\]\n\[… ", body)
    assert body.count("\ndiff m") + int(unnamed[1]) == 200


def test_each_stretch_of_a_compound_command_is_treated_by_its_kind():
    rows = json.dumps([{"id": n, "state": "open"} for n in range(30)], indent=2)
    hits = "".join(f"src/deep/app.py:{n}:use({n})\n" for n in range(1, 30))
    text = f"== a ==\n{diff('m.py', SOURCE, edited(100))}== b ==\n{rows}\n== c ==\n{hits}the end\n"
    command = "echo '== a =='; git diff; echo '== b =='; ./rows; echo '== c =='; rg -n use; ./end"
    result = hook(text, command)
    assert result.compressor == "mixed"
    for part in (
        "== a ==\ndiff m.py\n",
        "== b ==",
        "== c ==\nsrc/deep/app.py\n1:use(1)",
        "the end",
    ):
        assert part in result.body
    assert result.body.count("open") == 1
