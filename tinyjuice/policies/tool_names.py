"""A tool that is no shell is known only by its name."""


def words_of(name: str) -> set[str]:
    """The words of `getFile`, `get_file` or `get-file`, in lower case."""
    spaced = "".join(
        f" {char}" if char.isupper() and before.islower() else char if char.isalnum() else " "
        for before, char in zip(f" {name}", name, strict=False)
    )
    return set(spaced.lower().split())
