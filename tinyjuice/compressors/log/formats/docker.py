"""The layers that Docker pulls and pushes, and the bookkeeping of its builds."""

from tinyjuice.compressors.log import steps
from tinyjuice.compressors.log.labels import BUILD, FETCH
from tinyjuice.compressors.log.sheet import Sheet
from tinyjuice.compressors.log.steps import SIZE

ORDER = 350
MARKS = (" DONE ", " CACHED", ": Pull", ": Pushed", ": Layer already ", " ---> ")

_TOOK = r"(?: [\d.]+s)?(?: done)?"


def claim(sheet: Sheet) -> None:
    steps.hide(
        sheet,
        FETCH,
        r"[0-9a-f]{12}: (?:Pulling fs layer|Waiting|Verifying Checksum|(?:Download|Pull) complete"
        r"|Already exists|Preparing|Pushed|Layer already exists"
        rf"|(?:Downloading|Extracting|Pushing) +(?:\[[=> ]*\] +)?{SIZE}(?:/{SIZE})?)",
    )
    steps.hide(
        sheet,
        BUILD,
        r"#\d+ (?:DONE [\d.]+s|CACHED|\.\.\.)",
        rf"#\d+ (?:sha256:\w+ {SIZE} / {SIZE}|(?:extracting|resolve|unpacking to) \S+"
        rf"|transferring \w+:(?: {SIZE})?|exporting layers"
        rf"|exporting (?:manifest|config|attestation manifest|manifest list) sha256:\w+){_TOOK}",
        r"#\d+ \[internal\] load (?:build context|\.dockerignore|(?:build definition from"
        r"|metadata for) \S+)",
        r'#\d+ building with "\S+" instance using \S+ driver',
        r"(?:--->(?: Running in)?|(?:---> )?Remov(?:ing|ed) intermediate container) [0-9a-f]{12}",
        r"---> Using cache",
    )
