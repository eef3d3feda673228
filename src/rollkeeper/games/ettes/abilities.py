"""The library of Ettes Eternal's abilities: the common ones in `content/`, and the entries in `book/`."""

from functools import partial

from rollkeeper.core.abilities.library import Library
from rollkeeper.core.abilities.vocabulary import Vocabulary, joined
from rollkeeper.core.creature import OwnCreature
from rollkeeper.core.facts import read_content
from rollkeeper.games.ettes.words import (
    advancement,
    attacks,
    checks,
    curses,
    druid,
    faith,
    followers,
    health,
    items,
    mistakes,
    mythic,
    songs,
    spells,
    tactics,
    traps,
)

LIBRARY: Library[OwnCreature] = Library(
    joined(
        checks.WORDS,
        attacks.WORDS,
        health.WORDS,
        advancement.WORDS,
        druid.WORDS,
        followers.WORDS,
        traps.WORDS,
        spells.WORDS,
        faith.WORDS,
        songs.WORDS,
        curses.WORDS,
        tactics.WORDS,
        mythic.WORDS,
        items.WORDS,
        Vocabulary(tier=lambda who: who.tier, rounds_up=True, advice=mistakes.ADVICE),
    ),
    partial(read_content, "rollkeeper.games.ettes", "content"),
    partial(read_content, "rollkeeper.games.ettes", "book"),
    "ettes",
)
