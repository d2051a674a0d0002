"""The release. Caches are stamped with it."""

VERSION = "0.2.0"
