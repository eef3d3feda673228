"""The steps of abilities that hurt and heal."""

from msgspec.structs import replace

from rollkeeper.core.abilities.entries import Step
from rollkeeper.core.abilities.resolution import Attempt, Resolution
from rollkeeper.core.abilities.routines import amount_of, announce, picked, subject, title_of
from rollkeeper.core.abilities.triggers import after_harm, credit
from rollkeeper.core.abilities.vocabulary import Circumstances
from rollkeeper.core.actions import assess, uphold
from rollkeeper.core.words import listed
from rollkeeper.dice.events import Happening
from rollkeeper.games.ettes import ailment_steps, dying, recovery
from rollkeeper.games.ettes.attacks import LEVEL_TAGS
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.check_steps import note, situation_in
from rollkeeper.games.ettes.checks import Level
from rollkeeper.games.ettes.contests import roll_check
from rollkeeper.games.ettes.damage import ANY_HIT
from rollkeeper.games.ettes.harm import deed_of, hurt, reach_zero
from rollkeeper.games.ettes.patients import further_patients
from rollkeeper.games.ettes.play import Play


def _tell_doing(scene: Play, work: Resolution, step: Step[Character], verb: str) -> None:
    whose, whom = ("name" if role == "me" else role for role in (step.source or "bearer", step.to))
    if step.source == "source" and work.effect.source not in scene.creatures:
        whose = "bearer"
    announce(scene, work, f"{{{whose}}}'s {{title}} {verb} {{{whom}}}.", Happening.NOTE)


def damage(scene: Play, work: Resolution, step: Step[Character]) -> None:
    if (victim := subject(scene, work, step)) is not None:
        parts = ((picked(work, step.type), amount_of(scene, work, step)),)
        _tell_doing(scene, work, step, "hurts")
        hurt(scene, victim.name, parts, deed_of(scene, work, step, victim))


def lose_hp(scene: Play, work: Resolution, step: Step[Character]) -> None:
    if (victim := subject(scene, work, step)) is None or not (amount := amount_of(scene, work, step)):
        return
    hp, name = max(0, victim.hp - amount), victim.name
    line = f"{name} loses {amount} HP to {title_of(scene, work)} (now {hp}/{victim.max_hp} HP)."
    scene.dice.tell(Happening.HARM, line, victim, public=f"{name} is hurt.", amount=amount)
    scene.put(replace(scene[name], hp=hp))
    if not hp:
        reach_zero(scene, name, amount, ANY_HIT, own_turn=scene.turn == name)
    credit(scene, None, victim)
    after_harm(scene, None, [victim])


def heal(scene: Play, work: Resolution, step: Step[Character]) -> None:
    patient = subject(scene, work, step)
    if patient is not None and patient.status != "dead" and (amount := amount_of(scene, work, step)):
        _tell_doing(scene, work, step, "heals")
        scene.put(recovery.heal_by(deed_of(scene, work, step, patient), scene[patient.name], amount, scene.dice))


def temp_hp(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """Ruling: temporary HP does not add up, and the higher amount stays."""
    if (creature := subject(scene, work, step)) and (amount := amount_of(scene, work, step)) > creature.temp_hp:
        scene.dice.tell(Happening.GAIN, f"{creature.name} has {amount} temporary HP.", creature, amount=amount)
        scene.put(replace(creature, temp_hp=amount))


def lose_temp_hp(scene: Play, work: Resolution, step: Step[Character]) -> None:
    creature = subject(scene, work, step)
    if creature and creature.temp_hp and (lost := min(creature.temp_hp, amount_of(scene, work, step))):
        scene.dice.tell(Happening.GAIN, f"{creature.name} loses {lost} temporary HP.", creature, amount=-lost)
        scene.put(replace(creature, temp_hp=creature.temp_hp - lost))


def first_aid(scene: Play, work: Resolution, step: Step[Character]) -> None:
    names = [work.other or work.me, *further_patients(scene, work.me)]
    for name in names[1:]:
        uphold(scene, work.me, *assess(scene, Attempt(work.me, "first_aid", name, price=())).objections)
    about = [scene[name] for name in (work.me, *names)]
    scene.dice.announce(f"{work.me} gives {listed(names)} first aid.", *about, kind=Happening.TREATMENT)
    work.tags |= {"first_aid"}
    level = roll_check(scene, work.me, "medicine", situation_in(scene, work))
    for name in names:
        now = Circumstances(scene[work.me], scene[name], work.tags | LEVEL_TAGS[level], work.extras)
        scene.put(recovery.first_aid(scene[name], level, scene.dice, now))
    note(work, level, passed=level >= Level.NORMAL)


def recover(scene: Play, work: Resolution, step: Step[Character]) -> None:
    """With nobody to ask, it is the Safe one."""
    if (patient := subject(scene, work, step)) is not None and patient.status != "dead":
        ways = {*(step.pick or work.pick).split(",")} & {"safe", "luck"}
        luck = "luck" in ways if ways else recovery.offered_luck(patient, scene.dice)
        scene.put(recovery.recovery_roll(patient, luck, scene.dice))


def stabilize(scene: Play, work: Resolution, step: Step[Character]) -> None:
    if (patient := subject(scene, work, step)) is not None and patient.status == "dying":
        scene.put(dying.stabilize(patient, scene.dice))


def stay_up(scene: Play, work: Resolution, step: Step[Character]) -> None:
    if (creature := subject(scene, work, step)) is not None and creature.status == "up" and not creature.hp:
        scene.dice.say(f"{creature.name} stays at 1 HP by {title_of(scene, work)}.", creature)
        scene.put(replace(creature, hp=1))


def faint(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    if (creature := scene[work.me]).status == "up":
        scene.dice.announce(
            f"{creature.name} falls unconscious.", creature, kind=Happening.STATUS, outcome="unconscious"
        )
        scene.put(replace(creature, status="unconscious"))


def wake(scene: Play, work: Resolution, _step: Step[Character]) -> None:
    if (creature := scene[work.me]).status == "unconscious":
        scene.dice.announce(f"{creature.name} wakes.", creature, kind=Happening.STATUS, outcome="wakes")
        scene.put(replace(creature, status="up"))


STEPS = {
    "damage": damage,
    "lose_hp": lose_hp,
    "heal": heal,
    "temp_hp": temp_hp,
    "lose_temp_hp": lose_temp_hp,
    "first_aid": first_aid,
    "recover": recover,
    "stabilize": stabilize,
    "stay_up": stay_up,
    "faint": faint,
    "wake": wake,
    **ailment_steps.STEPS,
}
