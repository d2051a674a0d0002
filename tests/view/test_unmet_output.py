"""Output in no known format, on which a view once misled or was not made at all."""

import json

import pytest

from tinyjuice.adapters import generic
from tinyjuice.policies.reads import why_tool_is_exact

NAMES = "alder birch cedar dogwood elm fir gum hazel ivy juniper kapok larch maple oak".split()  # noqa: SIM905


def view(lines, command="./run", **fields):
    call = {"tool": "shell", "command": command, "output": "\n".join(lines) + "\n", **fields}
    return generic._answer(json.dumps(call).encode())["text"]


def copied(count):
    return [f"kopiere daten/{NAMES[at % 14]}/bild{at}.png nach sicherung" for at in range(count)]


def test_a_failure_in_another_language_lets_the_bulk_go():
    lines = copied(2000)
    lines[900] = "cp: 'nada': No existe el fichero o el directorio"
    text = view(lines, exit_code=1)
    assert lines[900] in text
    assert len(text) < 8000


def test_a_failed_run_in_which_only_the_banner_stands_out_is_not_cut():
    text = view(["Sicherung, Version 2 (beta)", *copied(2000)], exit_code=1)
    assert all(f"bild{at}.png" in text for at in range(2000))


def test_an_odd_row_stands_under_the_name_of_its_own_turn():
    lines = []
    for name in NAMES:
        uses = [100 if (name, at) == ("hazel", 40) else 10 + at % 20 for at in range(120)]
        lines += [name, *(f"/dev/sd{at} {use}% /mnt/v{at}" for at, use in enumerate(uses))]
    shown = view(lines).split("\n")
    above = shown[: shown.index("/dev/sd40 100% /mnt/v40")]
    assert [line for line in above if line in NAMES][-1] == "hazel"
    assert "in the 14 parts" in shown[0]


def test_an_indented_paragraph_is_not_shown_without_its_owner():
    lines = []
    for at in range(900):
        note = "ZURÜCKGEZOGEN (unsicher!)" if at == 450 else f"a library for {NAMES[at % 14]}"
        lines += [f"gem{at}", *[f"    size {at}"] * (1 + at % 3), "", f"    {note}", ""]
    text = view(lines)
    assert text.index("\ngem450\n") < text.index("ZURÜCKGEZOGEN")


def test_very_many_records_leave_few_gaps():
    lines = []
    for at in range(900):
        state = "gesperrt" if at == 433 else "offen"
        lines += [f"    id = {at}", f"  name = kunde{at * 7}", f" state = {state}", ""]
    text = view(lines)
    assert "id = 433" in text
    assert "gesperrt" in text
    assert text.count("[…") < 10


def test_a_rare_state_on_a_line_of_its_own_stays():
    cells = [(at, f"kunde{at}", "gesperrt" if at == 433 else "offen") for at in range(900)]
    assert "gesperrt" in view([f"<TD>{cell}</TD>" for row in cells for cell in row])


def test_failures_leave_room_for_a_verdict_under_a_cap():
    steps = [f"[info] compiling {NAMES[at % 14]} {at}" for at in range(300)]
    errors = [f"ERROR [hook-{at}] pool {NAMES[at % 14]} closed twice" for at in range(400)]
    assert "[success]" in view([*steps, "[success] Total time: 72 s", *errors], max_chars=4000)


def test_long_output_that_looks_like_source_gets_a_view():
    lines = [f"set option_{at} = {at % 7};" for at in range(4000)]
    assert len(view(lines)) < 8000
    assert len(view(lines[:400], max_chars=3000)) <= 3000


def test_short_source_from_a_command_stays_as_it_is():
    lines = [f"    const option_{at} = {at % 7};" for at in range(400)]
    assert view(lines) == "\n".join(lines) + "\n"


def test_a_reference_says_when_it_is_not_to_the_latest_run():
    def run(value):
        lines = [f"option_{name}_is_enabled = {value}" for name in NAMES * 3]
        return view(lines, session="one", exit_code=0)

    run("ja"), run("nein")
    assert "(not its latest run)" in run("ja")
    assert "(not its latest run)" not in run("ja")


def test_a_spinner_drawn_with_escapes_keeps_its_last_frame():
    frames = "".join(f"\x1b[2K\x1b[1G{'⠋⠙⠹'[at % 3]} Warte" for at in range(900))
    text = view([f"{frames}\x1b[2K\x1b[1Gbereit"])
    assert text.count("Warte") == 1
    assert "\nbereit\n" in text


def test_words_that_only_colour_tells_apart_are_not_joined():
    plain = [f"\x1b[1m{name}\x1b[0m \x1b[2mis\x1b[0m \x1b[1m{name}\x1b[0m" for name in NAMES * 4]
    assert "[-20-]{+45+}" in view([*plain, "ttl \x1b[0;31m20\x1b[0m\x1b[0;32m45\x1b[0m"])


def test_the_padding_of_a_german_date_is_no_part_of_a_name():
    rows = [f"-rwxr-xr-x 1 root root {at}00 24. Mär 2024  {name}" for at, name in enumerate(NAMES)]
    assert "\nbirch 100\n" in view(["insgesamt 56", *rows * 2], "ls -l")


def test_a_recursive_listing_has_no_stray_totals_in_any_language():
    lines = []
    for name in NAMES:
        rows = [f"-rw-r--r-- 1 dev dev {at} Dec 26 09:30 {name}{at}.txt" for at in range(90)]
        lines += [f"data/{name}:", "合計 140", *rows, ""]
    assert "合計" not in view(lines, "ls -lR data")


@pytest.mark.parametrize(
    ("tool", "is_exact"),
    [("mcp__claude-in-chrome__read_network_requests", False), ("read_network_file", True)],
)
def test_a_browsers_requests_are_no_file(tool, is_exact):
    assert bool(why_tool_is_exact(tool)) is is_exact


def words(at):
    signs = ("", ",", "/x", "(1)", "-y")
    return " ".join(NAMES[at * n % 14] + signs[at // n % 5] for n in range(1, 3 + at % 11))


@pytest.mark.parametrize(
    ("usual", "odd"),
    [
        (lambda at: f"09:00:{at % 60:02} ИНФО {words(at)}", "09:00:40 ОШИБКА elm, fir"),
        (lambda at: f"{words(at)} ... bon", "elm fir/x oak ... ÉCHEC"),
        (lambda at: f"{NAMES[at % 14]}{at}件目を処理しました。", "elm700件目は在庫不足です。"),
        (lambda at: f"disk{at} free={40000 + at * 7919 % 59000} now", "disk700 free=0 now"),
        (lambda at: f"{at},{NAMES[at % 14]},u{at}@x.example,a", "700,elm,,a"),
    ],
    ids=["level", "verdict", "japanese", "zero", "empty-cell"],
)
def test_the_odd_one_out_stays(usual, odd):
    lines = list(map(usual, range(1500)))
    lines[700] = odd
    text = view(lines)
    assert odd in text
    assert "[…" in text


def test_both_sides_of_a_long_pause_stay():
    seconds = [at + 7000 * (at >= 700) for at in range(1500)]
    lines = [f"{9 + s // 3600:02}:{s // 60 % 60:02}:{s % 60:02} INFO pulse ok" for s in seconds]
    assert f"{lines[699]}\n{lines[700]}" in view(lines)


def test_a_result_keeps_the_line_that_says_whose_it_is():
    pairs = [(f"Prüfe host{at} ...", "Ergebnis online") for at in range(900)]
    pairs[333] = "Prüfe host333 ...", "Ergebnis offline"
    assert "\n".join(pairs[333]) in view([line for pair in pairs for line in pair])


def test_a_failed_run_keeps_the_rows_of_its_lesser_state():
    lines = [f"prueba_{at} ... {'FALLÓ' if at % 15 == 5 else 'bien'}" for at in range(1500)]
    text = view([*lines, "Hecho: 100 de 1500 (mal)"], exit_code=1)
    assert all(line in text for line in lines[5::15])
    assert len(text) < 12_000


def test_an_odd_row_keeps_the_sentence_that_opened_its_run():
    lines = ["Start des Laufs um 12 Uhr, bitte warten"]
    for tenant in range(60):
        lines.append(f"Mandant {tenant} wird geprüft")
        for job in range(40):
            state = "hängt" if (tenant, job) == (33, 22) else "läuft"
            lines.append(f"09:00:{job:02} job {job} {state} seit {tenant + job}s")
    text = view(lines)
    assert text[: text.index("job 22 hängt")].rpartition("\nMandant ")[2].startswith("33 ")


def test_an_odd_change_stays_in_a_file_that_there_was_no_room_to_name():
    lines = []
    for at in range(600):
        new = "+verify_tls = off" if at == 477 else f"+key{at} = new_{at}"
        lines += [f"diff --git a/s{at} b/s{at}", f"--- a/s{at}", f"+++ b/s{at}", "@@ -1 +1 @@"]
        lines += [f"-key{at} = old_{at}", new]
    text = view(lines, "git diff", max_chars=8000)
    assert text.index("b/s477") < text.index("+verify_tls = off")
    named = sum(line.startswith("diff ") for line in text.split("\n"))
    assert f"[no room to name {600 - named} more files]" in text


def test_a_listing_under_a_cap_names_every_folder():
    folders = [f"{name}{number}" for name in NAMES for number in "ab"]
    lines = []
    for folder in folders:
        names = (f"{NAMES[at % 14]}_{NAMES[at % 11]}{at}.txt" for at in range(35))
        rows = [f"-rw-r--r-- 1 dev dev 144 Dec 26 09:30 {name}" for name in names]
        lines += [f"data/{folder}:", "total 140", *rows, ""]
    for cap in (4000, 6000, 8000):
        text = view(lines, "ls -lR data", max_chars=cap)
        assert all(f"{folder}/" in text for folder in folders)


def test_pip_says_which_version_it_replaced():
    place = "in /v/lib/site-packages (from -r r.txt (line 3)) (1.2)"
    lines = [f"Requirement already satisfied: {name} {place}" for name in NAMES * 2]
    lines += ["    Found existing installation: numpy 2.1", "Successfully installed numpy-1.19"]
    text = view(lines, "pip install -r r.txt")
    assert "numpy 2.1" in text
    assert "install steps" in text
