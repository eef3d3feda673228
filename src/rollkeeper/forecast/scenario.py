"""The fight that a question is about: the table as it stands, or as it would be with other foes, sheets or rules."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from rollkeeper.core.board.atlas import NO_MAPS
from rollkeeper.core.commands import house_rules, roster, staging
from rollkeeper.core.creature import C
from rollkeeper.core.encounters import FOES, PARTY, encounters_of
from rollkeeper.core.errors import Refusal
from rollkeeper.core.game import Game
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import side_of
from rollkeeper.core.state import R, State
from rollkeeper.core.words import listed
from rollkeeper.forecast.plan import Plan
from rollkeeper.forecast.tactics import read_tactics
from rollkeeper.odds.sampling import Average
from rollkeeper.odds.sweeps import WhatIf


class FoeKind(Struct, frozen=True):
    """A kind of foe, in the words of `encounter add`."""

    name: str
    template: str | None = None
    fields: Mapping[str, str] = {}


class Scenario(Struct, frozen=True):
    """With an `encounter` or a foe to be `against`, the party meets those foes alone, in a new fight.

    `as_saved` are the sides that were given no tactics, and so follow those of the encounter.
    """

    plan: Plan
    encounter: str | None = None
    against: FoeKind | None = None
    count: int | None = None
    as_saved: frozenset[str] = frozenset()


def untold(ours: str, theirs: str) -> frozenset[str]:
    """The sides whose flag for tactics was left out."""
    return frozenset(side for side, text in ((PARTY, ours), (FOES, theirs)) if not text)


def plan_for(game: Game[C, R], table: State[C, R], scenario: Scenario) -> Plan:
    """The scenario's plan with the tactics that its encounter keeps, and a remark that says whose are used."""
    scene, plan = Scene(game, table, Average()), scenario.plan
    remarks = []
    if scenario.encounter is not None:
        label, encounter = staging.find_encounter(scene, scenario.encounter)
        for side, names in encounter.tactics.items():
            if side in scenario.as_saved:
                plan = replace(plan, tactics=replace(plan.tactics, **{side: read_tactics(game, ",".join(names))}))
                remarks.append(f"The tactics of the {side} are those saved with {label}: {listed(names)}.")
            elif (given := getattr(plan.tactics, side)) != set(names):
                told = listed(sorted(given)) or "the default"
                remarks.append(f"The tactics of the {side} are {told}, in place of {label}'s {listed(names)}.")
    if kind := scenario.against:
        remarks.append(staging.doubt_of_level(scene, kind.template or kind.name, kind.fields))
    return replace(plan, remarks=tuple(filter(None, remarks)))


def staged(game: Game[C, R], table: State[C, R], case: WhatIf[Scenario]) -> State[C, R]:
    """The table as the fight would find it. Dice that must be rolled on the way, such as hit dice, count as average.

    A change to a sheet is for the party proper, the foes, all of one name but for its number, or one creature.
    """
    scenario = case.question
    if scenario.count is not None and scenario.against is None:
        raise Refusal(
            "A count needs a kind of foe. Name a template or a foe to fight against.", typed="Give it with --against."
        )
    table = replace(table, atlas=NO_MAPS)
    anew = scenario.encounter is not None or scenario.against is not None
    scene = staging.backstage(game, table, Average()) if anew else Scene(game, table, Average())
    scene.forced = True
    for key, value in case.rules:
        house_rules.rule.invoke(scene, {"key": key, "value": value})
    _change_sheets(scene, case, foe=False)
    enlist(scene, table, scenario)
    _change_sheets(scene, case, foe=True)
    return scene.state()


def without_encounters(game: Game[C, R], state: State[C, R]) -> State[C, R]:
    """A fight does not need the saved encounters, which would only be copied to each worker."""
    saved = encounters_of(game).name
    return replace(state, shelves={name: records for name, records in state.shelves.items() if name != saved})


def enlist(scene: Scene[C, R], table: State[C, R], scenario: Scenario) -> None:
    """Bring on the scenario's own foes, if it has any."""
    if scenario.encounter is not None:
        staging.bring_on(scene, staging.find_encounter(scene, scenario.encounter)[1].foes)
    if kind := scenario.against:
        known = {**table.creatures, **scene.creatures}
        staging.recruit(scene, known, kind.name, kind.template, kind.fields, scenario.count or 1)


def _change_sheets(scene: Scene[C, R], case: WhatIf[Scenario], *, foe: bool) -> None:
    """Each creature has one `set`, so that its fields are checked together."""
    for name in [name for name, creature in scene.creatures.items() if creature.foe == foe]:
        group = {"party": PARTY, "foe": FOES}.get(side_of(scene[name]), name)
        if fields := case.fields_for(group, staging.stem(name), name):
            roster.set_fields.invoke(scene, {"names": (name,), "fields": fields})
