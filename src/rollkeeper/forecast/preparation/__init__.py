"""Preparing fights: saved tactics, the number of foes for a risk, and a day of several."""
