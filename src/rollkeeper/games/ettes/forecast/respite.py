"""What a party does between fights in Ettes Eternal: Basics, "Healing" and "Rest"."""

from collections.abc import Sequence

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.command import Args
from rollkeeper.core.effects import ROUNDS_IN
from rollkeeper.forecast.preparation.respite import MOST_TRIES, REST, Pause, Respite
from rollkeeper.games.ettes import recovery
from rollkeeper.games.ettes.character import Character
from rollkeeper.games.ettes.house_rules import HouseRules

LONG_REST = Pause("A Long Rest", recovery.LONG_REST_HOURS * ROUNDS_IN["hour"], {})


def _luck_gains(character: Character) -> float:
    """How much more a Luck roll heals than a Safe one, on average."""
    luck = recovery.luck_dice(character.sheet.level, character.sheet.hit_die)
    return luck.count * (luck.sides + 1) / 2 - recovery.safe_recovery(character.max_hp)


class EttesRespite(Respite[Character, HouseRules]):
    rests = dict.fromkeys((REST, "long", "long rest", "night"), LONG_REST)
    habits = (
        "First aid is given to the fallen and to nobody else, and persistent damage is shaken off.",
        "The best at Medicine gives the day's Applied Healing to anyone who has lost a quarter of their HP, if"
        " the rules allow it: by the book it needs a Healer's Kit.",
        "Recovery Rolls are by Luck where that heals more on average. A rest short of a Long Rest heals nothing.",
    )
    healing_steps = frozenset(["heal", "spell_heal", "recover"])
    costly_steps = frozenset(["damage", "sacrifice", "plead"])
    tidying = {"prone": "stand", "disarmed": "draw"}  # noqa: RUF012

    def ailments(self, creature: Character) -> Sequence[str]:
        return recovery.ailments(creature)

    def able(self) -> list[Character]:
        return sorted(super().able(), key=lambda each: -each.skill("medicine"))

    def help(self, helper: Character, patient: Character) -> bool:
        if patient.status == "dying" and self.attempt(Attempt(helper.name, "first_aid", patient.name)):
            return True
        if helper.name == patient.name:
            return self.attempt(Attempt(helper.name, "shake_off"))
        return self.attempt(Attempt(helper.name, "put_out", patient.name))

    def nurse(self) -> None:
        for patient in self.living():
            self._treat(patient)
            self._bring_round(patient.name)

    def _treat(self, patient: Character) -> None:
        if not patient.treated and patient.hp * 4 <= patient.max_hp * 3:
            args = {"name": patient.name, "luck": _luck_gains(patient) > 0}
            for helper in self.able():
                if helper.name != patient.name and self.run_command("treat", args | {"by": helper.name}):
                    return

    def _bring_round(self, name: str) -> None:
        """Only a success uses the day's first aid, so it is tried again."""
        for _ in range(MOST_TRIES):
            patient = self.state.creatures.get(name)
            if patient is None or patient.status in ("up", "dead"):
                return
            if not any(self.attempt(Attempt(each.name, "first_aid", name)) for each in self.able()):
                return

    def rest_args(self, args: Args) -> Args:
        return {**args, "luck": sum(map(_luck_gains, self.living())) > 0}
