"""The files that setuptools copies into a build, a wheel or a source archive."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD
from tinyjuice.compressors.log.sheet import Sheet

ORDER = 340
MARKS = ("running egg_info", "running build", " -> build", ".dist-info/RECORD'")


def claim(sheet: Sheet) -> None:
    steps.hide(
        sheet,
        BUILD,
        r"copying \S+ -> (?:build[/\\]|[\w.]+-\d)\S*",
        r"(?:creating|removing|installing to) build(?:[/\\]\S+)?",
        r"adding '[^']+'",
        r"byte-compiling \S+ to \S+\.pyc",
        r"running (?:egg_info|[sb]dist\w*|build(?:_\w+)?|install(?:_\w+)?)",
        r"(?:reading|writing) manifest (?:file|template) '[^']+'",
        r"writing (?:[\w -]+ to )?\S+\.egg-info/\S+",
    )
