"""Spells, mana, curses and faith: the rules that the book's magic needs as code."""
