"""What a stub says."""

import pytest

import tinyjuice
from tests.conversation.support import (
    aged_results,
    edit,
    log,
    original_of,
    read,
    run,
    source,
    token_of,
)
from tinyjuice.storage import store

PASSES = "".join(f"test_shop.py::test_{n} PASSED\n" for n in range(300))
GO_FAILURE = (
    f"{log('setup')}--- FAIL: TestTotal (0.00s)\n    cart_test.go:41: got 3, want 4\n{log('rest')}"
    "FAIL\tshop/cart\t0.01s\n"
)


def test_a_read_is_the_file_as_it_was():
    text = source("cart", 2) + log("#", 900)
    stub = aged_results(read("cart.py", text))[0]
    assert stub == (
        "[aged out: 950 lines of the file as it was then. Reread it before editing."
        f" Original: tinyjuice retrieve {token_of(stub)}]\n"
        "[names only there: cart_step_0 cart_step_1 is_valid]"
    )


def test_a_read_says_that_a_later_edit_changed_the_file():
    before, _, after, *_ = aged_results(read("a.py"), edit("a.py"), read("a.py"))
    assert "Edited since" in before
    assert "Edited since" not in after


def test_a_retrieval_tool_is_named_in_place_of_the_command():
    stub = aged_results(run("make"), retrieval_tool="original")[0]
    assert f'call original with token "{token_of(stub)}"' in stub
    assert "tinyjuice" not in stub


def test_a_run_says_how_it_ended():
    stub = aged_results(run("pytest -v", f"{PASSES}300 passed in 2s\nShell cwd was reset\n"))[0]
    assert "\n300 passed in 2s" in stub
    assert "failed" not in stub


def test_a_failure_keeps_its_cause_until_it_is_run_again():
    failed = run("go test ./...", GO_FAILURE, is_error=True)
    unmended = aged_results(failed)[0]
    assert "the call failed" in unmended
    assert "--- FAIL: TestTotal (0.00s)\n    cart_test.go:41: got 3, want 4" in unmended
    mended = aged_results(failed, run("go test ./... 2>&1 | tail", "ok shop/cart"))[0]
    assert "the call failed, and was run again" in mended
    assert "want 4" not in mended


@pytest.mark.parametrize(
    "later",
    [
        run("cd api && go test ./...", "ok api"),
        run("go test ./... | tail -1", "FAIL"),
        run("go test ./...", "Timed out.", is_error=True),
    ],
)
def test_another_folders_run_or_a_curt_failure_mends_nothing(later):
    assert "want 4" in aged_results(run("go test ./...", GO_FAILURE, is_error=True), later)[0]


def test_a_tool_with_no_command_and_no_mark_of_failure_keeps_its_cause():
    output = f"{PASSES}E   KeyError: 'vat'\n{log('teardown')}1 failed, 300 passed in 2s\n"
    assert "KeyError: 'vat'" in aged_results(("run_tests", {}, output))[0]


def test_a_report_leaves_its_headings():
    report = f"## Cause\n{log('cause')}## Remedy\n{log('remedy')}"
    assert "\n## Cause\n## Remedy" in aged_results(("Agent", {"prompt": "Look."}, report))[0]


def test_a_pipe_does_not_hide_a_failure():
    assert "got 3, want 4" in aged_results(run("go test ./... | tail -200", GO_FAILURE))[0]


def test_a_failure_in_unknown_words_keeps_both_ends():
    output = f"E501 Ligne trop longue\n{log('lecture')}Échec : fichier introuvable\nArrêt.\n"
    stub = aged_results(run("./x", output, True))[0]
    assert "E501 Ligne trop longue" in stub
    assert "Échec : fichier introuvable\nArrêt." in stub


def test_failures_that_do_not_fit_are_counted():
    output = "".join(f"FAILED test_shop.py::test_{n} - assert {n} == 0\n" for n in range(400))
    stub = aged_results(run("pytest", output, True))[0]
    kept = stub.count("FAILED test_shop")
    assert f"[and {400 - kept} more that report a failure]" in stub


def test_words_of_failure_in_a_search_are_no_failure():
    hits = "".join(f'a.go:{n}: return fmt.Errorf("error: part {n}")\n' for n in range(40))
    assert "some lines" not in aged_results(run("grep -rn error .", hits))[0]


def test_names_are_listed_once_and_only_if_they_are_nowhere_else():
    text = f"{log('x')}\x1b[32mloadCart\x1b[0m save_cart SHOP-41 /srv/shop/app/api/routes.py\n"
    steps = read("a.txt", text), read("b.txt", text + "\n"), run("echo save_cart", "ok")
    older, newer, *_ = aged_results(*steps)
    assert newer.endswith("[names only there: …/app/api/routes.py loadCart SHOP-41]")
    assert "names only there" not in older


def test_values_are_not_names_and_ids_only_if_they_are_few():
    values = f"{log('x')}0x220e4bf89ba0 #FFEB3B \\uF044 5884ms %3Aissue 123456 sha256 run 9f3c2ab\n"
    assert aged_results(read("a.txt", values))[0].endswith("[names only there: sha256 9f3c2ab]")
    commits = "".join(f"{n}f3c2ab Fix it\n" for n in range(99))
    assert "names only there" not in aged_results(run("git log --oneline", commits))[0]


def test_names_take_an_eighth_at_most():
    text = "".join(f"handler_{n}_of_orders\n" for n in range(500))
    names = aged_results(read("a.txt", text))[0].partition("only there: ")[2]
    assert len(text) / 10 < len(names) <= len(text) / 8


def view():
    output = "".join(
        f"test_shop.py::test_{n} {'PASSED' if n % 9 else 'FAILED'}\n" for n in range(400)
    )
    return tinyjuice.compress_tool_result(output, "Bash", {"command": "pytest -v"}), output


def test_an_aged_view_keeps_its_originals_token():
    shown, output = view()
    stub = aged_results(run("pytest -v", shown.text))[0]
    assert (token_of(stub), original_of(stub)) == (shown.ccr_token, output)
    assert "400 lines" in stub
    assert "--lines" not in stub
    assert len(store.entries()) == 1


def test_text_beside_a_view_is_kept_too():
    shown, _ = view()
    text = f"deployed revision abcdef\n{shown.text}"
    first, _, second = aged_results(run("./both", text))[0].partition("; as it was shown")
    assert (token_of(first), original_of(second)) == (shown.ccr_token, text)


def test_a_view_whose_original_has_expired_is_stored_itself():
    shown, _ = view()
    store.remove(shown.ccr_token)
    assert original_of(aged_results(run("pytest -v", shown.text))[0]) == shown.text
