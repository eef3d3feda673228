"""The terminal: one-shot commands, scripts and the shell. It holds no rule."""
