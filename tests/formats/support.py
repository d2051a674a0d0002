from tinyjuice import compressors
from tinyjuice.text import visible_lines
from tinyjuice.view import render
from tinyjuice.view.job import Job


def draft(name, text, **fields):
    return compressors.load(name).compress(Job(text, visible_lines(text), **fields))


def view(name, text, lossless=False, **fields):
    return render.render(draft(name, text, **fields), fields.get("max_chars"), lossless)


def lines_of(text, gap):
    return text.split("\n")[gap[0] - 1 : gap[1]]
