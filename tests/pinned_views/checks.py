"""What a case's header asks of a view."""

import re

_COLOUR = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")
_GAP = re.compile(r"\[…([^\]]*?)--lines (\d+):(\d+)\]")


def plain(text):
    """Without colour, and with one space for each run of white space."""
    return " ".join(_COLOUR.sub("", text).split())


def problems(case, view):
    """Each way in which `view` falls short of `case`, in words."""
    text, output = plain(view), case.call.output
    found = [f"lacks {fact!r}" for fact in case.must_keep if fact not in text]
    found += [f"has {claim!r}" for claim in case.must_not_keep if claim in text]
    found += [f"does not match {p!r}" for p in case.must_match if not re.search(p, view)]
    found += [f"matches {p!r}" for p in case.must_not_match if re.search(p, view)]
    places = [text.find(fact) for fact in case.in_order]
    if -1 in places or places != sorted(places):
        found.append(f"is not in the order {case.in_order}")
    if case.exact and view != output:
        found.append("is not the original")
    if len(view) > (most := case.max_view or len(output)):
        found.append(f"has {len(view)} characters, not at most {most}")
    if case.counts_lines:
        found += _short_counts(view)
    return found


def _short_counts(view):
    for label, first, last in _GAP.findall(view):
        counted = sum(map(int, re.findall(r"\d+", label.replace(",", ""))))
        if 0 < counted < int(last) - int(first) + 1 and "characters" not in label:
            yield f"counts {counted} in lines {first}:{last}"
