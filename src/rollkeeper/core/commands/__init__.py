"""The commands that are no one game's own. `common.py` lists those that every game has."""
