"""The best move: ranking a creature's actions, and playing its turn at the table."""
