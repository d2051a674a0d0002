"""ESLint's stylish layout, and stylelint's: a file's name, and under it rows padded with spaces."""

import re

from tinyjuice.compressors.log import findings
from tinyjuice.compressors.log.findings import Finding, Remark
from tinyjuice.compressors.log.sheet import Sheet

_ROW = re.compile(r"\s+(?P<at>\d+:\d+)\s+(?P<severity>error|warning|info|✖|⚠)\s+")


def claim(sheet: Sheet) -> None:
    found: list[Finding] = []
    file_line = None
    for index, line in sheet.unclaimed():
        row = _ROW.match(line)
        if not row:
            file_line = file_line if line[0] == " " else index
            continue
        is_error = row["severity"] in ("error", "✖")
        if file_line is not None:
            sheet.claimed[file_line] = True
            sheet.draft.ranking.attach(index, file_line)
        if findings.is_bulk(found, is_error):
            findings.rank_bulk(sheet, index, is_error)
            continue
        # Only the padding before the rule's name goes: spaces in the message may be its point.
        message, _, last_word = sheet.shown(index)[row.end() :].rpartition(" ")
        is_rule = not {'"', "'"} & set(last_word)
        text = f"{row['severity']} {message.rstrip() if is_rule else message} {last_word}"
        one = Finding(Remark(index, text, "", f":{row['at']}"), is_error)
        one.title, one.file_line = f" {row['at']} {text}", file_line
        found.append(one)
    findings.report(sheet, found)
