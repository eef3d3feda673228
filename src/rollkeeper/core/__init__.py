"""What every game shares: names, turn order, timed effects, commands and refusals."""
