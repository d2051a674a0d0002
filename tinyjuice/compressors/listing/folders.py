"""Names in rows, a row for each folder, under the prefix that the folders share."""

from tinyjuice.compressors.listing import entries, rows
from tinyjuice.compressors.listing.entries import Entry
from tinyjuice.view.draft import Draft, Rank
from tinyjuice.view.job import Job


def compress(job: Job) -> Draft | None:
    found = entries.read(job)
    if len(found) * 2 <= len(job.lines) - job.lines.count(""):
        return None
    draft = Draft("listing", job.lines)
    draft.ranks = [Rank.NOTABLE] * len(job.lines)
    draft.unordered = {index for index, _, _ in found}
    for block in _blocks(found, job.lines):
        _fold(draft, block)
    size, cap = rows.size_and_cap(draft, job)
    if size <= min(job.budget, cap):
        return draft
    from tinyjuice.compressors.listing import overview

    return overview.draft(job, found, job.budget, cap)


def _blocks(found: list[Entry], lines: list[str]) -> list[list[Entry]]:
    """Split where another command's words come between, so that two listings do not mingle."""
    blocks = [[found[0]]]
    for entry in found[1:]:
        between = lines[blocks[-1][-1][0] + 1 : entry[0]]
        is_title = not entry[2]
        if any(": " not in line and (line or not is_title) for line in between):
            blocks.append([])
        blocks[-1].append(entry)
    return blocks


def _fold(draft: Draft, block: list[Entry]) -> None:
    folders: dict[str, list[Entry]] = {folder: [] for _, folder, _ in block}
    root = rows.shared_root([folder for folder in folders if folder])
    for index, folder, name in block:
        # A folder that has a row of its own needs no mention in its parent's.
        own_row = f"{folder}{name.rstrip('/')}/"
        if name and own_row in folders:
            folder, name = own_row, ""
        folders[folder].append((index, folder, name))
        if draft.lines[index + 1 : index + 2] == [""] and (
            rows.heading(root) or index < block[-1][0]
        ):
            draft.drop(index + 1)
    # A folder without files needs no row if the path of another row goes through it.
    bare = {folder for folder in folders if not any(name for _, _, name in folders[folder])}
    for folder in sorted(filter(None, folders), key=len):
        if (parent := entries.parent_of(folder)) in bare:
            folders[folder] += folders.pop(parent, ())
    for folder, members in folders.items():
        if members:
            _write_folder(draft, folder, members, root if folder else "")


def _write_folder(draft: Draft, folder: str, members: list[Entry], root: str) -> None:
    first = min(members)[0]
    for index, _, _ in members:
        draft.ranks[index] = Rank.ORDINARY
        if index != first:
            draft.fold(index, into=first)
        if heading := rows.heading(root):
            draft.headings[index] = heading
    draft.shown[first] = rows.row(folder, root, [name for _, _, name in members if name])
