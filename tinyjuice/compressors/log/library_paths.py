"""Tells other people's code from the project's by its path."""

_FOLDER_LIST = (
    "site-packages|dist-packages|node_modules|/lib/python|<frozen |\\Lib\\|/rustc/|/.cargo/"
    "|/.rustup/|/pkg/mod/|/gems/|/usr/include/|/c++/|/usr/lib/"
)
_FOLDERS = _FOLDER_LIST.split("|")


def is_library(place: str) -> bool:
    """Tests are the project's own even where they run from its installed copy."""
    # Package managers put `vendor/OWNER/NAME/`. A project's own folder of that name is flatter.
    is_vendored = place.partition("/vendor/")[2].count("/") >= 2
    return (is_vendored or any(map(place.__contains__, _FOLDERS))) and "/test_" not in place
