"""Machinery for exact odds. It knows no game: every number comes from running a game's own rules."""
