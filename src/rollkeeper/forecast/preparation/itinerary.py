"""The stops of a day, read from a list such as "Gate,short,Ambush,rest,Lair"."""

from typing import NamedTuple

from rollkeeper.core.commands import staging
from rollkeeper.core.creature import C
from rollkeeper.core.durations import read_span
from rollkeeper.core.effects import ROUNDS_IN, span_of
from rollkeeper.core.encounters import encounters_of
from rollkeeper.core.errors import Refusal
from rollkeeper.core.fields import items
from rollkeeper.core.game import Game
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R, State
from rollkeeper.core.words import key_of, listed, quoted
from rollkeeper.forecast.preparation.respite import REST, Pause, respite_of
from rollkeeper.odds.sampling import Average

MOST_STOPS = 20
HOUR = ROUNDS_IN["hour"]
SHORT = "1 hour"
"""Ruling: where a game has no short rest, that is how long one lasts."""


class EncounterLabel(NamedTuple):
    """A saved encounter, by its label. The `doubt` is a sentence, if its word could have meant a rest."""

    title: str
    doubt: str = ""


def read_stops(game: Game[C, R], table: State[C, R], text: str) -> list[EncounterLabel | Pause]:
    """An encounter's whole label comes first, then a word for a rest or a span of time, and then a label's start."""
    scene, words = Scene(game, table, Average()), items(text, "The day", ",;")
    if len(words) > MOST_STOPS:
        raise Refusal(f"A day has at most {MOST_STOPS} encounters and rests. Give fewer.")
    labels = {key_of(label): label for label in scene.shelf(encounters_of(game))}
    rests = dict.fromkeys(("short", "short_rest"), _span(game, SHORT))
    rests |= {key_of(word): pause for word, pause in respite_of(game).rests.items()}

    def stop(word: str) -> EncounterLabel | Pause:
        if key_of(word) in labels:
            label = labels[key_of(word)]
            doubt = f"{quoted(word)} is taken for the encounter {label}, and not for a rest."
            return EncounterLabel(label, doubt if key_of(word) in rests else "")
        if pause := rests.get(key_of(word)) or _span(game, word):
            return pause
        try:
            return EncounterLabel(staging.find_encounter(scene, word)[0])
        except Refusal as refusal:
            known = listed([*(each for each in rests if "_" not in each), "a span such as 2h"], "or")
            commas = " Join the stops with commas." if " " in word else ""
            raise Refusal(f"{refusal.reason}{commas} A rest is {known}.", typed=refusal.typed) from None

    stops = list(map(stop, words))
    if not any(isinstance(each, EncounterLabel) for each in stops):
        raise Refusal("A day needs a saved encounter. Name some, joined by commas, with any rests between them.")
    return stops


def _span(game: Game[C, R], word: str) -> Pause | None:
    """Whole hours are spent at rest, if the game's rest goes by hours. Any other span is mere time."""
    if (span := read_span(word)) is None:
        return None
    rounds = span[0]
    if rounds > ROUNDS_IN["day"]:
        raise Refusal(f"{quoted(word)} is more than a day. Give {REST} once for each night.")
    hours, over = divmod(rounds, HOUR)
    if over or not any(each.name == REST and "hours" in each.params for each in game.commands):
        return Pause(f"A wait of {span_of(rounds)}", rounds)
    return Pause(f"A rest of {span_of(rounds)}", rounds, {"hours": hours})
