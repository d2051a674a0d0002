"""Takes one tool call from its verdict to a published view. Nothing else writes originals."""
