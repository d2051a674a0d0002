"""Gradle's tasks and its standing advice."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import ADVICE, BUILD, FETCH
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 360
MARKS = ("> Task :", " actionable task", " UP-TO-DATE", "FAILURE: Build ")


def claim(sheet: Sheet) -> None:
    steps.show_verdicts(sheet, r"BUILD (?:SUCCESSFUL|FAILED) in .*", r"\d+ actionable tasks?: .*")
    steps.hide(sheet, FETCH, r"Download(?:ing)? https?://\S+")
    steps.hide(
        sheet,
        ADVICE,
        r"(?:> )?(?:Run with --\w+(?: or --debug)?(?: option)? to get (?:the stack trace"
        r"|more log output|full insights(?: from a Build Scan \(powered by Develocity\))?)\. ?)+",
        r"[*>] Get more help at \S+",
        r"You can use '--warning-mode all' to show the individual .* scripts or plugins\.",
        r"For more on this, please refer to \S+ in the Gradle documentation\.",
        r"To honour the JVM settings .* in the Gradle documentation\.",
        r"Daemon will be stopped at the end of the build",
        r"Consider enabling configuration cache to speed up this build: \S+",
        r"Starting a Gradle Daemon.* \(?(?:subsequent builds will be faster\)|for details)",
    )
    steps.hide_silent(
        sheet,
        BUILD,
        r"> Task :\S+(?: UP-TO-DATE| NO-SOURCE| SKIPPED| FROM-CACHE)?",
        r":[\w:-]+ (?:UP-TO-DATE|NO-SOURCE|FROM-CACHE)",
    )
