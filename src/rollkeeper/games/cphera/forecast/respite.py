"""What a party does between fights in Legends of Cphera: Heal checks, and the three kinds of rest."""

from collections.abc import Sequence

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.effects import ROUNDS_IN
from rollkeeper.forecast.preparation.respite import REST, Pause, Respite
from rollkeeper.games.cphera import recovery
from rollkeeper.games.cphera.character import Character
from rollkeeper.games.cphera.house_rules import HouseRules

NIGHT = Pause("A night's rest", recovery.FULL_NIGHT * ROUNDS_IN["hour"], {})


class CpheraRespite(Respite[Character, HouseRules]):
    rests = {  # noqa: RUF012
        **dict.fromkeys((REST, "long", "long rest", "night"), NIGHT),
        "sleep": Pause("Six hours' sleep", recovery.SLEEP * ROUNDS_IN["hour"], {"hours": recovery.SLEEP}),
        "bed": Pause("A day in bed", ROUNDS_IN["day"], {"bed": True}),
    }
    habits = (
        "Heal checks, with tools, are made against bleeding and dying. They give back no HP, so the stable stay down.",
        f"The knocked out wake only by sleep, and a rest of under {recovery.SLEEP} hours heals nothing.",
    )
    tidying = {"prone": "stand"}  # noqa: RUF012

    def ailments(self, creature: Character) -> Sequence[str]:
        return recovery.ailments(creature)

    def help(self, helper: Character, patient: Character) -> bool:
        return self.attempt(Attempt(helper.name, "treat", patient.name, pick=self.ailments(patient)[0]))
