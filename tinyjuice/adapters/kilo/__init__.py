"""Kilo Code CLI, a fork of OpenCode."""
