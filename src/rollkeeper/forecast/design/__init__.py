"""A designer's questions: sweeps, what one thing is worth, and the chart of classes."""
