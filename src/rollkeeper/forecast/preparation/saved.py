"""Adding foes to a saved encounter, and the tactics that its forecasts follow."""

from typing import Annotated, TypeAlias, cast

from msgspec.structs import replace

from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.commands import deploying, encounters, staging
from rollkeeper.core.commands.encounters import TOPIC, FoeName, Label, Template
from rollkeeper.core.commands.roster import Count, Fields, Hidden
from rollkeeper.core.creature import C
from rollkeeper.core.encounters import FOES, PARTY, Encounter, encounters_of
from rollkeeper.core.fields import NO_FIELDS
from rollkeeper.core.game import Game
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import key_of
from rollkeeper.dice.protocol import GM_ONLY, Dice, Purpose, Reading, T, Who, Why, purpose_of
from rollkeeper.dice.sampler import Sampler
from rollkeeper.forecast.tactics import read_tactics
from rollkeeper.odds.sampling import Average

OursKept: TypeAlias = Annotated[str, Arg("The party's tactics in its forecasts.", words="tactic", repeats=True)]
TheirsKept: TypeAlias = Annotated[str, Arg("The foes' tactics in its forecasts.", words="tactic", repeats=True)]


class _Offstage(Sampler):
    """Rolls with the table's dice, for the GM's eyes alone, and drops what is said of foes who are not there yet."""

    def __init__(self, dice: Dice) -> None:
        self._dice = dice

    def read(self, reading: Reading[T], who: Who | None, why: Why, *, against: Who | None = None) -> T:
        key, words, _ = purpose_of(why)
        return self._dice.read(reading, None, Purpose(key, f"{words} of {who.name}" if who else words), against=GM_ONLY)


@command("encounter add", "encounter add Ambush Bandit max_hp=20 --count 3", TOPIC)
def add(
    scene: Scene[C, R],
    label: Label,
    name: FoeName,
    template: Template = None,
    fields: Fields = NO_FIELDS,
    *,
    hidden: Hidden = False,
    count: Count = None,
    beside: Annotated[
        str | None, Arg("A saved encounter whose foes and tactics it gets too.", flag="with", words="encounter")
    ] = None,
    tactics: OursKept = "",
    foe_tactics: TheirsKept = "",
    average: Annotated[bool, Arg("Roll no dice for HP: they count as average, as in the builder.")] = False,
) -> Result:
    """Add foes to a saved encounter, which this begins if it is new. Nothing reaches the table."""
    label, saved = encounters.opened(scene, label)
    if beside is not None and (other := staging.find_encounter(scene, beside))[0] != label:
        saved = _joined(saved, other[1])
    stage = staging.backstage(scene.game, scene.state(), Average() if average else _Offstage(scene.dice))
    friends = set(stage.creatures)
    staging.bring_on(stage, saved.foes)
    known = {c.name: c for c in (*saved.foes, *scene.creatures.values())} | (stage.creatures if beside else {})
    if count is None and any(key_of(other) == key_of(name) for other in stage.creatures):
        count = 1
    staging.recruit(stage, known, name, template, fields, count, hidden=hidden)
    foes = [creature for creature in stage.creatures.values() if creature.name not in friends]
    encounters.check_guests(foes)
    saved = _with_tactics(scene, deploying.with_recruits(scene, saved, foes), tactics, foe_tactics)
    result = encounters.shelve(scene, label, saved)
    if saved.tactics or tactics or foe_tactics:
        _tell_tactics(scene, label, saved)
    if doubt := staging.doubt_of_level(scene, template or name, fields):
        scene.dice.say(doubt, GM_ONLY)
    return result


@command("encounter tactics", "encounter tactics Ambush --foe-tactics focus", TOPIC)
def keep_tactics(scene: Scene[C, R], label: Label, *, tactics: OursKept = "", foe_tactics: TheirsKept = "") -> Result:
    """Give a saved encounter the tactics that its forecasts follow, unless they are given others.

    A side that is left out keeps its own, and default takes them away.
    """
    label, saved = staging.find_encounter(scene, label)
    saved = _with_tactics(scene, saved, tactics, foe_tactics)
    scene.shelve(encounters_of(scene.game), label, saved)
    _tell_tactics(scene, label, saved)
    return {"encounter": label, "tactics": encounters.saved_tactics(saved)}


def _joined(own: Encounter[C], other: Encounter[C]) -> Encounter[C]:
    """A new encounter starts as a copy of the other, on its map. One that has foes keeps its own places and tactics."""
    if not own.foes:
        return other
    return replace(own, foes=(*own.foes, *other.foes), tactics={**other.tactics, **own.tactics})


def _with_tactics(scene: Scene[C, R], encounter: Encounter[C], ours: str, theirs: str) -> Encounter[C]:
    game, texts = cast(Game[C, R], scene.game), {PARTY: ours, FOES: theirs}
    given = {side: tuple(sorted(read_tactics(game, text))) for side, text in texts.items() if text}
    return replace(encounter, tactics={side: names for side, names in {**encounter.tactics, **given}.items() if names})


def _tell_tactics(scene: Scene[C, R], label: str, encounter: Encounter[C]) -> None:
    told = encounters.tactics_in_words(encounter) or "the default for both sides"
    scene.dice.say(f"The tactics of {label} are {told}.", GM_ONLY)
