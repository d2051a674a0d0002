from tinyjuice.adapters.codex import hook as codex
from tinyjuice.base.call import ToolCall


def test_a_diff_is_not_cut_to_less_than_codex_would_show():
    def cap(whole):
        shown = f"Warning: truncated output\n{whole[:20_000]}…{whole[-20_000:]}"
        item = {"exit_code": 0, "aggregated_output": whole}
        return codex.with_shell_result(ToolCall("codex", ""), shown, item)[0].reader.max_chars

    lines = "+a line that was added\n" * 3000
    assert cap(f"--- a/x\n+++ b/x\n@@ -0,0 +1,3000 @@\n{lines}") is None
    assert cap(lines) < 10_000
