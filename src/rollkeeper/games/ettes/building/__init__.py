"""Character Creation and Advancement: what each level owes a character, and what may be chosen for it."""
