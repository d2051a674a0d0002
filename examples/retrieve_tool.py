"""The tool that the other examples give the model. Copy this file with the one that you use."""

import tinyjuice

NAME = "tinyjuice_retrieve"


def tinyjuice_retrieve(
    token: str, lines: str = "", path: str = "", grep: str = "", chars: str = ""
) -> str:
    """Get the exact original of a [compact view] or of an [aged out] result, or a part of it.

    The flags that a gap in the view names are this tool's arguments.

    Args:
        token: The digits that the view or the aged result names.
        lines: For `--lines 12:48`, "12:48".
        path: For `--path '.items[3:9]'`, ".items[3:9]".
        grep: Only lines or JSON rows with this regex or text.
        chars: For `--chars 1:900`, "1:900".
    """
    part = {"lines": lines, "path": path, "grep": grep, "chars": chars}
    try:
        return tinyjuice.retrieve(token, **{key: value for key, value in part.items() if value})
    except (ValueError, LookupError, OSError) as error:
        return f"Error: {error}"  # it says what to do, and an exception would end the run
