"""What a character carries: coins, the pack, materials and runes."""
