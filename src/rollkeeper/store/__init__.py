"""The campaign file. It sees only JSON, and runs no rule."""
