"""Names in rows, a row for each folder, under the prefix that the folders share."""

from itertools import groupby

from tinyjuice.compressors.listing import entries, rows
from tinyjuice.compressors.listing.entries import ListedPath, quoted
from tinyjuice.view.draft import Draft
from tinyjuice.view.finish import may_be_cut
from tinyjuice.view.job import Job
from tinyjuice.view.labels import HideReason, Label
from tinyjuice.view.ranking import Rank

_PATHS = Label("paths", HideReason.CUT)


def compress(job: Job) -> Draft | None:
    found = entries.read(job)
    if len(found) * 2 <= len(job.lines) - job.lines.count(""):
        return None
    is_tree, is_ranked = entries.is_tree(job), rows.is_ranked(job)
    if is_tree and is_ranked:
        return None
    # A tool's list may be newest first, and a second command may have begun anywhere.
    keeps_order = job.command is None or job.reading.is_sequence or job.reading.asks_for_order
    draft = Draft("listing", job.lines)
    draft.ranking.set_all(range(len(job.lines)), Rank.NOTABLE)
    draft.names_every_heading, draft.ranking.is_understood = False, True
    may_be_counted = not (is_ranked or job.reading.is_sequence or job.exit_code)
    may_be_counted = may_be_counted and (job.command is not None or len(found) == len(job.lines))
    width = rows.ROW_CHARS if may_be_cut(job, job.budget) and not may_be_counted else len(job.text)
    if not (may_be_counted and rows.is_surely_too_long(job)):
        for block in _blocks(found, job.lines):
            if is_tree:
                _fold_tree(draft, block)
            else:
                _fold(draft, _neighbours(block, width) if keeps_order else _by_folder(draft, block))
        size, cap = rows.size_and_cap(draft, job)
        if size <= min(job.budget, cap) or not may_be_counted:
            draft.ranking.budget = job.budget
            return draft
    from tinyjuice.compressors.listing import overview

    return overview.draft(job, found, job.budget, rows.size_and_cap(draft, job)[1])


def _blocks(found: list[ListedPath], lines: list[str]) -> list[list[ListedPath]]:
    """Split at any line that names no file, so that no name moves past it."""
    blocks = [[found[0]]]
    for entry in found[1:]:
        between = lines[blocks[-1][-1][0] + 1 : entry[0]]
        # `ls` reports errors on another stream, so their place among the names means nothing.
        between = [line for line in between if not line.startswith("ls: ")]
        if any(between) or (between and entry[2]):
            blocks.append([])
        blocks[-1].append(entry)
    return blocks


def _fold(draft: Draft, folders: list[tuple[str, list[ListedPath]]]) -> None:
    root = rows.shared_root(list({folder: None for folder, _ in folders if folder}))
    indexes = [index for _, members in folders for index, _, _ in members]
    last = max(indexes)
    for index in indexes:
        if draft.lines[index + 1 : index + 2] == [""] and (rows.heading(root) or index < last):
            draft.drop(index + 1)
    for folder, members in folders:
        own_root = root if folder else ""
        _write(draft, members, rows.row(folder, own_root, [name for _, _, name in members if name]))
        if heading := rows.heading(own_root):
            draft.head((index for index, _, _ in members), heading)


def _neighbours(block: list[ListedPath], most: int) -> list[tuple[str, list[ListedPath]]]:
    """Rows in the order given, of about `most` characters, so that a cut falls between them."""
    found: list[tuple[str, list[ListedPath]]] = []
    for folder, run in groupby(block, lambda entry: entry[1]):
        width, has_title = most, False
        for entry in run:
            # A row of `ls -R` has its folder's name from the title, so it cannot be split off.
            if width >= most and not has_title:
                found.append((folder, []))
                width = 0
            found[-1][1].append(entry)
            width, has_title = width + len(entry[2]) + 1, has_title or not entry[2]
    return found


def _by_folder(draft: Draft, block: list[ListedPath]) -> list[tuple[str, list[ListedPath]]]:
    draft.allow_moves(range(block[0][0], block[-1][0] + 1))
    folders: dict[str, list[ListedPath]] = {folder: [] for _, folder, _ in block}
    for index, folder, name in block:
        # A folder that has a row of its own needs no mention in its parent's.
        own_row = f"{folder}{name.rstrip('/')}/"
        if name and own_row in folders:
            folder, name = own_row, ""
        folders[folder].append((index, folder, name))
    # A folder without files needs no row if the path of another row goes through it.
    bare = {folder for folder in folders if not any(name for _, _, name in folders[folder])}
    for folder in sorted(filter(None, folders), key=len):
        if (parent := entries.parent_of(folder)) in bare:
            folders[folder] += folders.pop(parent, ())
    return [(folder, members) for folder, members in folders.items() if members]


def _fold_tree(draft: Draft, block: list[ListedPath]) -> None:
    """A row for each folder, indented under its parent's as `tree` drew it."""
    draft.allow_moves(index for index, _, _ in block)
    folders: dict[str, list[ListedPath]] = {folder: [] for _, folder, _ in block}
    for index, folder, name in block:
        own_row = f"{folder}{name.rstrip('/')}/"
        is_folder = own_row in folders and bool(name)
        folders[own_row if is_folder else folder].append((index, folder, "" if is_folder else name))
    top = block[0][1]
    for folder, members in folders.items():
        label = top if folder == top else folder[len(entries.parent_of(folder)) :]
        names = " ".join(quoted(name) for _, _, name in members if name)
        indent = " " * (folder.count("/") - top.count("/"))
        _write(draft, members, f"{indent}{quoted(label)}{': ' if names else ''}{names}")


def _write(draft: Draft, members: list[ListedPath], text: str) -> None:
    first = min(members)[0]
    for index, _, _ in members:
        if index != first:
            draft.fold(index, into=first)
    draft.restate(first, text)
    draft.ranking.set(first, Rank.CONTEXT)
    draft.ranking.label(first, _PATHS)
