"""The labels that several formats share."""

from tinyjuice.view.labels import HideReason, Label

PASSED = Label("passing tests", HideReason.ROUTINE)
FETCH = Label("download lines", HideReason.ROUTINE)
INSTALL = Label("install steps", HideReason.ROUTINE)
BUILD = Label("build steps", HideReason.ROUTINE)
PROGRESS = Label("progress lines", HideReason.ROUTINE)
ADVICE = Label("lines of advice", HideReason.DETAIL, "line of advice")
SOURCE = Label("source lines", HideReason.QUOTED, alone="source")
DETAILS = Label("lines of detail", HideReason.QUOTED, "line of detail", alone="details")
