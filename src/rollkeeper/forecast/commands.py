"""The GM's questions about fights to come. They change nothing, and load numpy only when asked."""

from typing import Annotated, TypeAlias

from rollkeeper.core.command import Arg, Result, command
from rollkeeper.forecast import reports, staging
from rollkeeper.forecast.encounters import TOPIC
from rollkeeper.forecast.plan import DEFAULT_SEED, MOST_FIGHTS, Method, Plan
from rollkeeper.forecast.tactics import Tactics, read_tactics
from rollkeeper.table.desk import Desk

Party: TypeAlias = Annotated[str, Arg("The party's tactics, joined by commas.", words="tactic", repeats=True)]
Foes: TypeAlias = Annotated[str, Arg("The foes' tactics.", words="tactic", repeats=True)]
Seed: TypeAlias = Annotated[int, Arg("Another seed gives another sample.", low=0, high=10**12 - 1)]
Fights: TypeAlias = Annotated[int | None, Arg("How many to simulate; by default 10,000.", low=1, high=MOST_FIGHTS)]


def _plan(desk: Desk, party: str, foes: str, seed: int, fights: int | None, method: Method = "auto") -> Plan:
    return Plan(Tactics(read_tactics(desk.game.key, party), read_tactics(desk.game.key, foes)), seed, fights, method)


@command("forecast", "forecast --party focus,aid", TOPIC, scope="table", reads=True)
def forecast(
    desk: Desk,
    encounter: Annotated[str | None, Arg("A saved encounter, in place of the table's foes.", words="encounter")] = None,
    *,
    party: Party = "",
    foes: Foes = "",
    seed: Seed = DEFAULT_SEED,
    fights: Fights = None,
    method: Annotated[Method, Arg("Insist on one; played uses the ordinary commands, and is slow.")] = "auto",
) -> Result:
    """Forecast the fight from its present state: who wins, who drops, who dies, the rounds and the HP left.

    Outside a fight, everyone living starts one. It is exact where the fight is small enough, and else simulated.
    The tactics are plain, focus, aid and stand; in Ettes, power-strike and legendary; in Cphera, strain.
    """
    from rollkeeper.forecast.forecaster import Forecaster

    plan, state, title = _plan(desk, party, foes, seed, fights, method), desk.state, "Forecast"
    if encounter is not None:
        stage = staging.rehearsal(desk.game, state, seed)
        label, saved = staging.find_encounter(stage, encounter)
        staging.bring_on(stage, saved.foes)
        state, title = stage.state(), f"Forecast of {label}"
    result = Forecaster(desk.game, state.rules, plan).forecast(state, desk.progress)
    desk.log.append(reports.verdict(result))
    desk.reports += reports.forecast_reports(result, title)
    return result
