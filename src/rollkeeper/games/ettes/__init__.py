"""Ettes Eternal, by Max Bussiere: the mechanics, with rulings of our own where the text is silent."""
