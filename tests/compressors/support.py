from tinyjuice.compressors import table
from tinyjuice.view.finish import finish
from tinyjuice.view.job import Job


def job_of(text, hint=None, command=None, **fields):
    return Job.of(text, hint, command).replace(**fields)


def draft(name, text, **fields):
    return table.first_draft([name], job_of(text, **fields))


def view(name, text, lossless=False, **fields):
    return finish(draft(name, text, **fields), job_of(text, **fields), lossless)


def lines_of(text, gap):
    return text.split("\n")[gap[0] - 1 : gap[1]]
