"""Saying in plain words what an entry does. It is all worked out from the entry's data and a phrase for each word."""
