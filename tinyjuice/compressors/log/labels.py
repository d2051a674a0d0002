"""The labels that several formats share."""

from tinyjuice.view.labels import Grounds, Label

PASSED = Label("passing tests", Grounds.ROUTINE)
FETCH = Label("download lines", Grounds.ROUTINE)
INSTALL = Label("install steps", Grounds.ROUTINE)
BUILD = Label("build steps", Grounds.ROUTINE)
PROGRESS = Label("progress lines", Grounds.ROUTINE)
ADVICE = Label("lines of advice", Grounds.DETAIL, "line of advice")
SOURCE = Label("source lines", Grounds.DETAIL, alone="source")
DETAILS = Label("lines of detail", Grounds.DETAIL, "line of detail", alone="details")
