"""Legends of Cphera, from its wiki: the mechanics, with rulings of our own where the text is silent."""
