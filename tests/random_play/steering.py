"""Making one entry fire, by what its own data asks for."""

import random
import re

from random_play import deeds, parties
from random_play.ground import GROUNDS
from random_play.parties import FOE, PLAYERS, is_gear, the_book
from random_play.referee import Referee
from random_play.secrets import HIDDEN
from random_play.witness import abilities_of

from rollkeeper.core.abilities.resolution import Attempt
from rollkeeper.core.options import typed
from rollkeeper.core.request import GM
from rollkeeper.core.scene import Scene
from rollkeeper.dice.roller import Roller
from rollkeeper.games.ettes.abilities import LIBRARY

FACT_NAMES = {id(fact): name for name, fact in LIBRARY.vocabulary.facts.items()}


def _fact_of(test):
    return FACT_NAMES.get(id(test.fact))


def is_handed_out(entry):
    return is_gear(entry) or entry.kind == "mythic_perk"


def lacks_an_aim(refusal):
    """An option's line has no hex, so one that must have a hex asks for it."""
    return refusal.typed.startswith(("Give --at", "Give --toward"))


def quoted(name):
    return f'"{name}"'


class Steering:
    """`goals` are the entries that have not fired. `_leads` are those through which one that nobody has may be had."""

    def __init__(self, record, seed):
        self.referee, self.rng, self.goals = Referee(record, seed), random.Random(seed), record.unfired
        self.play, self.book = self.referee.play, the_book()
        self._leads = set()
        self.ground = GROUNDS[seed % len(GROUNDS)](self.referee, self.rng)

    @property
    def _creatures(self):
        return self.referee.state.creatures

    def _entries(self, name):
        return LIBRARY.in_force(self._creatures[name]).entries if name in self._creatures else {}

    def _options(self, name, seat=GM):
        """On a map, a player has fewer than the GM: fog is solid to them, and their names must fit an aim."""
        seat = GM if self.referee.state.atlas.current is None else seat
        return [each["command"] for each in self.referee.ask(f"options {quoted(name)} --bare", seat)["options"]]

    def _seat_for(self, name, line):
        names_the_hidden = any(each.hidden and each.name in line for each in self._creatures.values())
        return self.referee.seat_of(name) if not names_the_hidden and self.rng.random() < 0.4 else GM

    def _take(self, name, line):
        """Whatever `options` lists is accepted, from the player's own seat too."""
        seat = self._seat_for(name, line)
        if self.play(line, seat):
            return True
        refusal = self.referee.refusal
        if self.referee.is_due(0.5) and not lacks_an_aim(refusal) and line in self._options(name, seat):
            self.referee.fault(f"An option is refused to the {seat.role}", str(refusal))
        return False

    def _make_ready(self, name):
        """The GM picks up the fallen, and in a fight passes turns until this creature's has come."""
        for each, creature in self._creatures.items():
            if each in (*PLAYERS, FOE, HIDDEN, name) and (creature.status != "up" or creature.hp < 2):
                self.play(f"set {quoted(each)} status=up hp={creature.max_hp}")
        for _ in range(5):
            if not (fight := self.referee.state.fight) or name not in self._creatures:
                return
            if fight.turn in (name, self._scene().owner_of(name)):
                break
            self.play("next")
        if name in self._creatures and self._creatures[name].ap < 2:
            self.play(f"set {quoted(name)} ap=3")

    def _scene(self):
        return Scene(self.referee.table.game, self.referee.state, Roller(seed=0))

    def _try(self, name, entry, *, may_refer=True):
        """Take one part of the entry, make true what it asks for, and do what it goes with."""
        rng, is_had = self.rng, entry.key in self._entries(name)
        if entry.choice and is_had and (entry.key not in self.goals or not self._entries(name)[entry.key].pick):
            self._choose(name, entry)
        if entry.support == "story" and is_had and (not entry.parts or rng.random() < 0.3):
            self.play(f"use {quoted(name)} {quoted(entry.name)}")
            return
        abilities = abilities_of(entry)
        usable = [each for each in abilities if not each.is_borne and "unlisted" not in each.tags and not each.granted]
        standing = [each for each in abilities[:1] if each.modifiers or each.triggers or each.forbids]
        ability = rng.choice([*usable, *usable, *standing] or abilities or [None])
        tests, words, side = _asked_by(ability, rng) if ability else ([], set(), "own")
        if (not is_had and is_handed_out(entry)) or entry.kind in ("material", "rune"):
            self._acquire(name, entry, words)
        changed = [word.removeprefix("cost:").partition(".")[0] for word in words if "." in word or "cost:" in word]
        changed += [self.book.owners.get(key, key) for key in deeds.named(words, "action", ()) if rng.random() < 0.4]
        changed = [key for key in changed if key in self.book and key != entry.key and self.book[key].parts]
        if changed and may_refer:
            # It changes a value, the price or the action of another entry, so that is the one to use.
            for key in self._bringing_up(changed[0], name):
                self._try(name, self.book[key], may_refer=False)
            return
        if carrier := self._entries(name).get(entry.key):
            words |= {f"weapon:{pick}" for pick in carrier.picks}
        if ability is None or not (entry.key in self._entries(name) or entry.kind in ("material", "rune")):
            return
        if "fighting" in words or "flow" in ability.cost or words & {"reaction", "cost"}:
            self.play("fight start")
        if name not in self._creatures:
            return
        roles = self._roles(name, side)
        if "killed" in words and roles["other"] in PLAYERS:
            # A player character does not die at 0 HP.
            roles |= {"other": roles["third"], "third": roles["other"]}
        self._make_ready(roles["me"])
        if not self._creatures.keys() >= {name, *roles.values()}:
            return
        self.ground.bring_together(*roles.values())
        self._arrange(name, entry, ability, tests, words, roles)
        self.referee.dice.within = deeds.faces_for(words, rng)
        if not self._creatures.keys() >= {name, *roles.values()}:
            return
        if ability.kind == "action":
            self._act(name, ability, roles)
        else:
            self._do(name, ability, words, roles)

    def _bringing_up(self, key, name):
        """An entry, and one of the creature's whose data asks for its values."""
        asking = [each for each in self._entries(name) if f"{{{key}." in self.book.text_of(each)]
        asking = [each for each in asking if any(not part.is_borne for part in self.book[each].parts)]
        return [key, *self.rng.sample(asking, min(1, len(asking)))]

    def _choose(self, name, entry):
        choice = entry.choice
        options = choice.options or self.book.keys_of(choice.of) or ["something"]
        wanted = [each for each in options if each in self._leads]
        self.play(f"choose {quoted(name)} {entry.key} {self.rng.choice(wanted or options)} --force")

    def _acquire(self, name, entry, words):
        if entry.kind == "mythic_perk":
            self.play(f"mythic award {entry.key}")
        else:
            self.play(parties.gear_line(quoted(name), entry, words, self.rng))

    def _roles(self, name, side):
        """`me` is the one to whom the part's occasion must come, or who rolls against its bearer."""
        is_foe = self._creatures[name].foe
        allies, enemies = ([FOE, HIDDEN], [*PLAYERS]) if is_foe else ([*PLAYERS], [FOE, FOE, FOE, HIDDEN])
        ally, enemy = next(each for each in allies if each != name), self.rng.choice(enemies)
        cast = {"ally": (ally, enemy, name), "enemy": (enemy, ally, name), "against": (enemy, name, ally)}
        return dict(zip(("me", "other", "third"), cast.get(side, (name, enemy, ally)), strict=True))

    def _arrange(self, name, entry, ability, tests, words, roles):
        blanks = {role: quoted(each) for role, each in roles.items()}
        if entry.kind not in ("rune", "material") and (weapon := deeds.weapon_for(words, self.rng)):
            if entry.kind not in ("tier_bonus", "flow_action"):
                self.play(f'set {blanks["me"]} weapon="{weapon}" proficiencies=all --force')
            if any(word.startswith(("is_", "reaction")) for word in words):
                self.play(f'set {blanks["other"]} weapon="{weapon}" proficiencies=all --force')
        if words & {"killed", "fells"}:
            self.play(f"set {blanks['other']} hp=1")
        if ability.is_borne and ability is not entry.standing and not self._bring_about(name, ability.key, roles):
            self.play(f'effect {quoted(name)} "{ability.key}" --source {blanks["other"]} --rounds 2')
        if "flow" in ability.cost:
            self.play(f"flow {quoted(name)} +{ability.cost['flow']}")
        for label in deeds.named(words, "effect", ()):
            self.play(f'effect {blanks["me"]} "{label}" --source {quoted(name)} --rounds 2')
        if entry.kind == "rune" and self._creatures[name].sheet.shield and "inscribed" in map(_fact_of, tests):
            words |= {"with:shield_bash"}
        # To one who watches an ally or an enemy, that creature is the other, and its own other the third.
        subjects = {"other": roles["me"], "third": roles["other"]} if roles["third"] == name else roles
        blanks["self"] = quoted(subjects.get("me", name))
        for test in tests:
            who, fact = subjects.get(test.subject, name), _fact_of(test)
            if who not in self._creatures:
                continue
            if fact in ("has", "bound") and self._bring_about(name, test.word, roles):
                continue
            if fact in deeds.FACTS:
                more = {"who": quoted(who), "word": test.word, "third_of_hp": self._creatures[who].max_hp // 3 + 1}
                more["condition"] = deeds.condition_for({test.word}, self.rng)
                for line in deeds.FACTS[fact].format_map(blanks | more).split("; "):
                    self.play(line)

    def _bring_about(self, name, label, roles):
        """An effect is better had from the action that gives it than from the GM."""
        actions = LIBRARY.open_to(self._creatures[name], "action") if name in self._creatures else []
        giving = [each for each in actions if each.entry and any(step.effect == label for step in each.all_steps())]
        self.referee.dice.within = (2, 9)
        return bool(giving) and self._act(name, self.rng.choice(giving), roles)

    def _line_for(self, name, action, roles, *, several=False):
        rng, creature = self.rng, self._creatures[name]
        others = [roles["other"]] if "hostile" in action.tags else [roles["third"], roles["third"], *roles.values()]
        target = None if action.target == "none" or action.area == "burst" else rng.choice(others)
        picks = self.referee.table.game.actions.picks(creature, self._creatures.get(target), action)
        pick = "1" if action.takes_amount else self._pick(picks)
        line = typed(self._scene(), Attempt(name, action.key, target if target in self._creatures else None, pick=pick))
        is_for_more = action.entry and (several or (action.target == "several" and rng.random() < 0.3))
        second = rng.choice([each for each in (*PLAYERS, FOE, HIDDEN) if each not in (name, target)])
        return re.sub(f" {target}( --|$)", rf" {target},{second}\1", line) if is_for_more else line

    def _pick(self, picks):
        return self.rng.choice([each for each in picks if each in self._leads] or picks or [None])

    def _act(self, name, action, roles):
        """If the rules refuse, as when a pool is empty, the GM may allow it all the same."""
        line = self.ground.aimed(name, action, self._line_for(name, action, roles))
        return self._take(name, line) or (self.rng.random() < 0.6 and self.play(f"{line} --force"))

    def _spell_of(self, name, roles, words):
        spells = [each for each in LIBRARY.open_to(self._creatures[name], "action") if "spell" in each.tags]
        best = max((len(words & each.tags) for each in spells), default=0)
        spells = [each for each in spells if len(words & each.tags) == best]
        return self._line_for(name, self.rng.choice(spells), roles) if spells else "next"

    def _meeting(self, name, kind, words):
        """The creature's own actions or riders that these words ask for, by their keys or by a tag of their own."""
        words = words - {"attack", "check", "melee", "ranged", "hostile"}
        own = (each for each in LIBRARY.open_to(self._creatures[name], kind) if each.entry)
        return [each for each in own if words & {*each.tags, f"action:{each.key}", f"with:{each.key}"}]

    def _do(self, name, ability, words, roles):
        theirs = roles | {"me": roles["other"], "other": roles["me"]}
        blanks = {role: quoted(each) for role, each in roles.items()}
        blanks["spell"] = self._spell_of(roles["me"], roles, words)
        blanks["their_spell"] = self._spell_of(roles["other"], theirs, words | {"hostile"})
        *first, line = deeds.deed_for(words, blanks, self.rng)
        riders = self._meeting(roles["me"], "rider", words)
        wanted = words | {rider.rides for rider in riders}
        if (actions := self._meeting(roles["me"], "action", wanted)) and self.rng.random() < 0.7:
            first, line = [], self._line_for(roles["me"], self.rng.choice(actions), roles, several="targets" in words)
        if riders and ability.is_borne:
            line += f" --use {self.rng.choice(riders).key}"
        if ability.kind == "rider" and not (ability.moment and self.rng.random() < 0.5):
            pick = self._pick(ability.picks)
            line += f' --use "{ability.key}{f":{pick}" if pick else ""}"'
        elif ability.kind == "reaction":
            line = f"attack {blanks['other']} {blanks['me']} --react {ability.key}"
        for each in first:
            self.play(each)
        if not self.play(line) and self.referee.refusal.code.value != "impossible":
            self.play(f"{line} --force")


def _asked_by(ability, rng):
    """The facts and the words that one part of an ability asks for, and whom that part binds."""
    parts = [*ability.modifiers, *ability.triggers, *ability.forbids]
    part = rng.choice(parts) if parts and ability.is_borne else None
    conditions = [ability.offered, part and part.when]
    conditions += [step.when for step in getattr(part, "steps", ())[:1]]
    tests = [rng.choice(clause) for when in conditions if when for clause in when.clauses]
    tests = [test for test in tests if test.wanted]
    words = {test.word for test in tests if test.fact is None}
    common = filter(None, map(LIBRARY.content.abilities.get, deeds.named(words, "action", ())))
    refusals = [*ability.refused, *(each for action in common for each in action.refused)]
    tests += [test for each in refusals for test in rng.choice(each.when.clauses) if not test.wanted]
    words |= {test.word for test in tests if test.fact is None}
    words |= {ability.rides, ability.moment, getattr(part, "stat", ""), getattr(part, "on", "")} - {""}
    return [test for test in tests if test.fact], words, part.side if part else "own"
