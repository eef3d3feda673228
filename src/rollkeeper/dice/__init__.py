"""Dice: what a rule may ask of them, and the live and branching dice that answer."""
