"""One row of an outline."""

from tinyjuice.base.record import Record


class Part(Record):
    # Lines of the file, counted from 1.
    first: int
    last: int
    # How many other parts it is inside.
    depth: int
    # Its signature or heading, in the file's own words.
    title: str
