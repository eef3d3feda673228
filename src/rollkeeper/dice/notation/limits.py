"""How large an expression may be."""

MOST_CHARACTERS = 4_000
MOST_DEPTH = 50
MOST_DICE = 5_000
MOST_SIDES = 1_000_000
MOST_MODIFIERS = 20
LARGEST_NUMBER = 10**9
LARGEST_RESULT = 10**15
LONGEST_LABEL = 60

# Rerolls and explosions: the throws expected of one die and of one expression, and those that one term may really take.
MOST_THROWS_A_DIE = 100
MOST_THROWS_EXPECTED = 10_000
MOST_THROWS = 20_000
