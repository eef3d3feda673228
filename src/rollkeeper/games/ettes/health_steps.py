"""The steps of abilities that bear on health: first aid, temporary HP and persistent damage."""

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Resolution
from rollkeeper.core.abilities.routines import amount_of, picked, subject
from rollkeeper.core.abilities.triggers import circumstances
from rollkeeper.dice.events import Happening
from rollkeeper.games.ettes import recovery
from rollkeeper.games.ettes.character import Character, Persistent
from rollkeeper.games.ettes.check_steps import note, situation_in
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.contests import roll_check
from rollkeeper.games.ettes.persistent import afflict, relieved
from rollkeeper.games.ettes.play import Play


def temp_hp(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: temporary HP does not add up, and the higher amount stays."""
    if (creature := subject(scene, work, step)) and (amount := amount_of(scene, work, step)) > creature.temp_hp:
        scene.dice.tell(Happening.GAIN, f"{creature.name} has {amount} temporary HP.", creature, amount=amount)
        scene.put(replace(creature, temp_hp=amount))


def lose_temp_hp(scene: Play, work: Resolution, step: Step[Character]) -> None:
    if (creature := subject(scene, work, step)) and (lost := min(creature.temp_hp, amount_of(scene, work, step))):
        scene.dice.tell(Happening.GAIN, f"{creature.name} loses {lost} temporary HP.", creature, amount=-lost)
        scene.put(replace(creature, temp_hp=creature.temp_hp - lost))


def persistent(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Its dice are rolled anew in each turn."""
    if (victim := subject(scene, work, step)) and step.amount:
        amount = step.amount.at(circumstances(scene, work), work.effect)
        scene.put(afflict(victim, Persistent(picked(work, step.type), str(amount)), scene.dice))


def first_aid(scene: Play, work: Resolution, step: Step[Character]) -> None:
    healer, patient = scene[work.me], scene[work.other or work.me]
    scene.dice.announce(f"{healer.name} gives {patient.name} first aid.", healer, patient, kind=Happening.TREATMENT)
    level = roll_check(scene, work.me, "medicine", situation_in(scene, work))
    scene.put(recovery.first_aid(scene[work.other or work.me], level, scene.dice))
    note(work, level, passed=level >= Level.NORMAL)


def shake_off(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """End the persistent damage that was picked, or else the first."""
    if (victim := subject(scene, work, step)) and victim.persistent:
        kind = (work.attempt and work.attempt.pick) or victim.persistent[0].type
        scene.dice.announce(f"{victim.name}'s persistent {kind} ends.", victim, kind=Happening.EFFECT_ENDS)
        scene.put(relieved(victim, kind))


STEPS = {
    "first_aid": first_aid,
    "shake_off": shake_off,
    "temp_hp": temp_hp,
    "lose_temp_hp": lose_temp_hp,
    "persistent": persistent,
}
