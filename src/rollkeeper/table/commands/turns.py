"""What a creature may do in its turn, which of that is best, and playing the turn for it."""

from typing import TYPE_CHECKING, Annotated, TypeAlias

from rollkeeper.core.command import Arg, Name, Result, command
from rollkeeper.core.commands.acting import TOPIC
from rollkeeper.core.errors import Refusal
from rollkeeper.core.option_reports import option_reports
from rollkeeper.core.options import options, typed
from rollkeeper.dice.live import LiveDice
from rollkeeper.forecast.commands import Ours, Theirs
from rollkeeper.forecast.plan import DEFAULT_SEED, read_plan
from rollkeeper.odds.inquiry import Answer, Inquiry
from rollkeeper.table.table import Context

if TYPE_CHECKING:
    from rollkeeper.odds.weighing import ActionWeigher

MOST_FIGHTS = 100_000

Seed: TypeAlias = Annotated[int | None, Arg("Another seed gives another sample.", low=0, high=10**12 - 1)]


@command("options", "options Kara", TOPIC, scope="question", reads=True, players=("name", "bare"))
def list_options(
    inquiry: Inquiry,
    name: Name,
    *,
    bare: Annotated[bool, Arg("The list alone, with no figures.")] = False,
    rank: Annotated[bool, Arg("Rank them by the chance of winning afterwards.")] = False,
    fights: Annotated[int | None, Arg("About how many fights to rank them by.", low=1, high=MOST_FIGHTS)] = None,
    seed: Seed = None,
    tactics: Ours = "",
    foe_tactics: Theirs = "",
) -> Answer:
    """List what a creature may do now, with its cost, its chance and its damage, and why it may not do the rest.

    The chances are exact. A player's are against a plain foe. The GM can also rank the actions, by forecasts.
    """
    if not rank and (fights or seed is not None or tactics or foe_tactics):
        raise Refusal("Fights, a seed and tactics are for a ranking. Ask for one, or give none.", typed="Add --rank.")
    if not rank:
        return _listed(inquiry, name, bare=bare)
    from rollkeeper.forecast.moves.ranking import check_turn, ranked
    from rollkeeper.odds.weighing import ActionWeigher

    plan = read_plan(inquiry.game, tactics, foe_tactics, DEFAULT_SEED if seed is None else seed, fights)
    check_turn(inquiry, name)
    weigher = ActionWeigher(inquiry, name)
    return ranked(inquiry, name, plan, weigher, _listed(inquiry, name, bare=bare, weigher=weigher))


def _listed(inquiry: Inquiry, name: str, *, bare: bool, weigher: "ActionWeigher | None" = None) -> Answer:
    scene = inquiry.scene_with_claims(LiveDice())
    found = options(scene, name)
    legal = [option for option in found if not option.objection]
    open_titles = {option.assessment.title for option in legal}
    blocked = {
        option.assessment.title: objection
        for option in found
        if (objection := option.objection) and option.assessment.title not in open_titles
    }
    listed: list[Result] = [
        {
            "action": option.assessment.title,
            "target": option.attempt.target,
            "cost": dict(option.assessment.price),
            **({"later": dict(option.later)} if option.later else {}),
            "command": typed(scene, option.attempt),
        }
        for option in legal
    ]
    reasons = [{"action": title, "reason": each.reason, "code": each.code.value} for title, each in blocked.items()]
    reports = list(option_reports(scene, name, found))
    if bare:
        return Answer({"options": listed, "blocked": reasons}, reports)
    from rollkeeper.odds.option_figures import as_fields, figure_reports, weighed

    figures = weighed(inquiry, name, legal, weigher)
    listed = [each | as_fields(its) for each, its in zip(listed, figures.figures, strict=True)]
    reports += figure_reports(inquiry, name, legal, figures)
    return Answer({"options": listed, "blocked": reasons, "assumed": figures.assumed}, reports)


@command("autoplay", "autoplay Ogre", TOPIC, scope="table")
def autoplay(
    context: Context,
    name: Annotated[str | None, Arg("By default, whoever has the turn.", "name")] = None,
    *,
    stay: Annotated[bool, Arg("Leave the turn open afterwards.")] = False,
    tactics: Ours = "",
    foe_tactics: Theirs = "",
) -> Result:
    """Play a creature's whole turn as a forecast would, with its followers, and end the turn.

    Each action is an ordinary command in the log, and one undo takes them all back. Where one waits for a roll or a
    choice, the turn goes on once that is answered.
    """
    from rollkeeper.table.autoplay import begin

    return begin(context, name, stay=stay, tactics=tactics, foe_tactics=foe_tactics)
