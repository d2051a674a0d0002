"""A file's main parts, each with its line range: declarations, or a document's sections."""

from tinyjuice.compressors.code import languages
from tinyjuice.compressors.code.part import Part


def of(path: str, lines: list[str]) -> list[Part]:
    """In order, outer before inner. Empty if we cannot read the file's language."""
    language = languages.of_file(path, lines[0] if lines else "")
    if language is None or not languages.can_be_parsed(lines):
        return []
    if language == languages.MARKDOWN:
        from tinyjuice.compressors.code import sections

        return sections.of(lines)
    from tinyjuice.compressors.code import definitions

    return definitions.of(lines, language)
