"""Builds in an empty folder. In a clone's own `build/`, setuptools would keep the modules and
rules of an earlier release, and install them too. All else is in pyproject.toml."""

from tempfile import TemporaryDirectory

from setuptools import setup

with TemporaryDirectory() as folder:
    setup(options={"build": {"build_base": folder}})
