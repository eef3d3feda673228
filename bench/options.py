"""`options` with its exact figures beside one `odds attack`, for a level 6 character of each class; and its ranking."""

import time
from functools import partial

from bench.figures import Figure, best_of, duration, within
from bench.real_party import FOES, LEVEL, real_party
from rollkeeper import Campaign
from rollkeeper.core.scene import Scene
from rollkeeper.forecast.design.workshop import workshop_of
from rollkeeper.odds.sampling import Average
from rollkeeper.odds.watching import Watcher

TIMES = 5
RAIDERS = [f"Raider {number}" for number in range(1, FOES + 1)]


def heroes():
    """The first path of each class, beside a fighter, with the first turn against six standard foes."""
    campaign = Campaign.scratch("ettes", seed=1)
    campaign.do("rule abilities book")
    table = campaign._table
    workshop, start = workshop_of(table.game), table.state()
    class_paths = {each.class_key: each for each in reversed(workshop.class_paths(Scene(table.game, start, Average())))}
    fields = {
        key: workshop.build(Scene(table.game, start, Average()), each, LEVEL, ["Hero"])
        for key, each in class_paths.items()
    }
    for key in sorted(fields):
        campaign = Campaign.scratch("ettes", seed=1)
        campaign.do("rule abilities book")
        campaign.call("build", name="Hero", fields=fields[key])
        campaign.call("build", name="Ally", fields=fields["fighter"])
        campaign.do(f"muster {FOES} Raider standard")
        campaign.call("fight start", names=["Hero", "Ally", *RAIDERS])
        yield key, campaign


def figures_of(key, campaign, repeats, state=""):
    one, _ = best_of(repeats, partial(campaign.do, 'odds attack Hero "Raider 1"'), time.process_time)
    every, reply = best_of(repeats, partial(campaign.do, "options Hero"), time.process_time)
    found = reply.result["options"]
    exact = sum(each["exact"] for each in found)
    measured = f"{every / one:.1f}x ({duration(every)} for {len(found)}, {exact} exact; one attack {duration(one)})"
    return Figure(f"`options`, a level {LEVEL} {key}{state}", measured, f"at most {TIMES}x", every <= TIMES * one)


def ranking(tiny):
    campaign, shown = real_party(), []
    campaign.call("fight start", names=["Sela", *RAIDERS[:3], "Brann", "Kara", "Dara", *RAIDERS[3:]])
    watcher = Watcher(lambda _share: None, lambda _answer: shown.append(time.perf_counter()))
    start = time.perf_counter()
    result = campaign.do("options Sela --rank" + (" --fights 1" if tiny else ""), progress=watcher).result
    work = f"`options --rank`, a sorcerer's {len(result['ranking'])} actions in a fight of four against six"
    yield within(f"{work}: the first figures", shown[0] - start, 3)
    yield within(f"The same, all {result['fights']:,} fights", time.perf_counter() - start, 10)


def run(tiny):
    repeats = 1 if tiny else 5
    for key, campaign in heroes():
        yield figures_of(key, campaign, repeats)
        if tiny:
            break
        if key in ("fighter", "sorcerer"):
            for wounds, name in enumerate(RAIDERS, 1):
                campaign.call("damage", names=[name], amount=str(6 * wounds))
            yield figures_of(key, campaign, repeats, ", no two foes alike")
    yield from ranking(tiny)
