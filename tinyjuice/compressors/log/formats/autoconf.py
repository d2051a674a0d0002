"""The checks of a configure script that found what they looked for."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 330
MARKS = ("checking for ", "config.status: ")


def claim(sheet: Sheet) -> None:
    steps.hide(
        sheet,
        BUILD,
        r"checking (?:for|whether|if|how|the|that|build|host) .*\.\.\. (?:\(cached\) )?"
        r"(?:yes|ok|none (?:needed|required)|/\S+)",
        r"config\.status: (?:creating \S+|executing \S+ commands)",
    )
