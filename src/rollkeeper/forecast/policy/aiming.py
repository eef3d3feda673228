"""Whom a play is aimed at."""

from collections.abc import Iterator, Mapping
from typing import Generic

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.board.spacing import is_spaced
from rollkeeper.core.creature import C, is_bloodied
from rollkeeper.core.followers import FOLLOWER, bond_of
from rollkeeper.core.scene import Scene
from rollkeeper.core.sides import is_bystander
from rollkeeper.core.state import R
from rollkeeper.dice.protocol import Dice
from rollkeeper.dice.readings import Pool
from rollkeeper.forecast.policy.player import Player, Sides
from rollkeeper.forecast.policy.plays import Picks, Play
from rollkeeper.forecast.policy.rehearsal import ACTOR, ALLY, FURTHER, Mark
from rollkeeper.forecast.policy.style import StyledTactics
from rollkeeper.forecast.policy.worth import Option
from rollkeeper.forecast.tactics import FOCUS, Intent


class Aiming(Sides[C], Generic[C, R]):
    """Those who are in no fight with the actor are left out."""

    def __init__(
        self, tactics: StyledTactics[C, R], scene: Scene[C, R], actor: C, dice: Dice, places: Mapping[str, int]
    ) -> None:
        super().__init__(actor)
        self._tactics, self._scene, self._dice, self._places = tactics, scene, dice, places
        order = scene.fight.order if scene.fight else scene.creatures
        for each in scene.creatures.values():
            if each.status == "dead" or is_bystander(each) or not (each.name in order or scene.in_fight(each.name)):
                continue
            if each is actor or tactics.is_standing(each):
                (self.friends if each.foe == actor.foe else self.enemies).append(each)
            elif each.foe == actor.foe:
                self.fallen.append(each)

    def targets_of(self, intent: Intent) -> Iterator[C]:
        if intent.aim == "foe":
            return self._in_turn(self.enemies)
        return iter([self.actor]) if intent.aim == "self" else filter(self._tactics.needs_aid, self.fallen)

    def attempts(self, option: Option, player: Player[C, R]) -> Iterator[Attempt]:
        """The play on each target that it would be of use on, best first. A target is drawn only as it is needed."""
        play, scene, actor = option.play, self._scene, self.actor
        ability = player.playbook.edition[play.action]
        if self._is_spent(option, player) or player.style.has_no_room(actor, ability):
            return
        marks = play.traces[0].marks if option.setup and play.traces else frozenset()
        if marks and self._is_running(play, marks, player):
            return
        for target, others in self._targets(option, marks, player):
            if (chosen := self._with_names(play.chosen, target)) is None:
                return
            attempt = Attempt(actor.name, play.action, target, play.riders, play.pick, others=others, chosen=chosen)
            yield player.style.completed(scene, attempt, ability)

    def _with_names(self, chosen: Picks, target: str | None) -> Picks | None:
        """With another enemy for each rider that names one. None if there is none."""
        if all(pick != FURTHER for _, pick in chosen):
            return chosen
        other = next(self._in_turn([each for each in self.enemies if each.name != target]), None)
        return tuple((key, other.name if pick == FURTHER else pick) for key, pick in chosen) if other else None

    def _is_spent(self, option: Option, player: Player[C, R]) -> bool:
        """Ruling: what takes no time, or does nothing at once and leaves nothing, is done once a turn."""
        play, used, edition = option.play, player.style.actions.used(self.actor), player.playbook.edition
        if not used:
            return False
        is_idle = not (play.harm > 0 or play.traces or play.raises or play.cures or play.own > 0 or play.allied > 0)
        if play.action in used and (is_idle or not (option.points or (play.price and play.harm > 0))):
            return True
        return any((limit := edition[key].limit) and used.count(key) >= limit for key in play.keys)

    def _is_running(self, play: Play, marks: frozenset[Mark], player: Player[C, R]) -> bool:
        """Whether its effects stand already, where it has no choice of whom to give them."""
        actor, scene = self.actor, self._scene
        summoned = {mark.pick for mark in marks if mark.label == FOLLOWER}
        if summoned:
            bonds = (bond_of(each) for each in self.friends)
            return any(bond and bond.source == actor.name and bond.pick in summoned for bond in bonds)
        if own := [mark for mark in marks if mark.bearer == ACTOR]:
            standing = (e for e in actor.effects if e.source not in scene.creatures or scene[e.source].status == "up")
            if play.dearer:
                return {(mark.label, mark.pick) for mark in own} <= {(each.label, each.pick) for each in standing}
            return {mark.label for mark in own} <= {effect.label for effect in standing}
        steps = player.playbook.edition[play.action].all_steps()
        is_single = any(step.do == "end" and any(mark.label == step.effect for mark in marks) for step in steps)
        if play.aim == "nobody" or is_single:
            bearers = self.friends if all(mark.bearer == ALLY for mark in marks) else self.enemies
            return any(self._bears(each, marks, is_own=True) for each in bearers)
        return False

    def _bears(self, creature: C, marks: frozenset[Mark], *, is_own: bool = False) -> bool:
        effects = (each for each in creature.effects if not is_own or each.source in (None, self.actor.name))
        labels = {effect.label for effect in effects}
        return bool(labels) and any(mark.label in labels for mark in marks if mark.bearer != ACTOR)

    def _targets(
        self, option: Option, marks: frozenset[Mark], player: Player[C, R]
    ) -> Iterator[tuple[str | None, tuple[str, ...]]]:
        actor, play = self.actor, option.play
        if play.aim == "enemy":
            fresh = [each for each in self.enemies if not self._bears(each, marks)] if marks else self.enemies
            if option.setup and play.afflicts:
                fresh = [each for each in fresh if play.afflicts.isdisjoint(player.style.ailments(each))]
            for target in self._in_turn(player.worth_aiming_at(play, fresh), player.draws):
                yield target.name, self._caught_with(target, play, player)
        elif play.aim == "fallen":
            yield from ((each.name, ()) for each in self.fallen)
        elif play.aim == "ally":
            allies = [each for each in self.friends if each is not actor and not self._bears(each, marks)]
            in_need = [each for each in allies if self._needs(each, play, player)]
            by_need = sorted(in_need, key=lambda each: each.hp / each.max_hp if play.allied > 0 else -each.max_hp)
            yield from ((each.name, ()) for each in by_need)
        elif self._is_needed(play, player):
            others = sorted(
                (each for each in self.friends if each is not actor), key=lambda each: each.hp / each.max_hp
            )
            yield (
                (None, ())
                if play.aim == "nobody"
                else (actor.name, tuple(each.name for each in others[: play.most - 1]))
            )

    def _is_needed(self, play: Play, player: Player[C, R]) -> bool:
        if play.allied > 0 and not play.cures:
            return any(self._needs(each, play, player) for each in self.friends)
        return self._needs(self.actor, play, player)

    def _needs(self, friend: C, play: Play, player: Player[C, R]) -> bool:
        """Ruling: only the bloodied are healed, so that none of it is lost."""
        if play.cures:
            return play.cures in player.troubles(friend)
        return not play.heals or play.harm > 0 or is_bloodied(friend)

    def _in_turn(self, enemies: list[C], draws: frozenset[str] = frozenset()) -> Iterator[C]:
        """By focus; or else those whom the actor's own marks point to, and then the others at random."""
        left = list(enemies)
        if FOCUS in self._tactics.chosen.of(self.actor.foe):
            yield from sorted(left, key=lambda each: self._places.get(each.name, len(self._places)))
            return
        if draws and left[1:]:
            name, pointed = self.actor.name, {each.source for each in self.actor.effects if each.label in draws}
            for enemy in enemies:
                if enemy.name in pointed or any(e.label in draws and e.source in (None, name) for e in enemy.effects):
                    left.remove(enemy)
                    yield enemy
        while left:
            yield left.pop(self._dice.read(Pool(1, len(left), -1), None, "target") if left[1:] else 0)

    def _caught_with(self, target: C, play: Play, player: Player[C, R]) -> tuple[str, ...]:
        """Where creatures have places, those say whom an area catches."""
        has_area = player.playbook.edition[play.action].area
        if play.most == 1 or len(self.enemies) == 1 or (has_area and is_spaced(self._scene)):
            return ()
        if not (play.further or any(mark.bearer == FURTHER for trace in play.traces for mark in trace.marks)):
            return ()
        count = self._dice.read(play.count, None, "caught") if play.count.count else play.count.bonus
        others = [each for each in self.enemies if each is not target]
        wanted = min(count, play.most) - 1
        caught = iter(others) if wanted >= len(others) else self._in_turn(others)
        return tuple(each.name for _, each in zip(range(wanted), caught, strict=False))
