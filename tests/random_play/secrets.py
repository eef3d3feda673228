"""All that reaches the players, and whether it holds anything of a foe's beyond what the foe is seen to do."""

import re

from msgspec.structs import replace
from random_play.witness import abilities_of

from rollkeeper.core.command import Call
from rollkeeper.core.request import Request, Seat
from rollkeeper.dice.events import Happening
from rollkeeper.files import transfer
from rollkeeper.table.knowledge import run_by, seated
from rollkeeper.table.snapshots import Snapshots
from rollkeeper.table.views import _prompts, view_for
from rollkeeper.web.cards import own_cards

HIDDEN = "Lurker"
FOE_HP = 7919
"""So large that no other number at the table is a foe's HP by chance."""


def seats_at(state):
    return [Seat("player", creature=state.ids[name]) for name in ("Ada", "Bran") if name in state.ids]


class Audience:
    def __init__(self, table):
        self._table = table
        self.book = table.game.library.edition(with_book=True).book
        self._heard, self._open = [], set()
        self.typed = ""
        """The line in play. A name that it holds may be repeated."""

    def seat_of(self, name):
        state = self._table.state()
        return next((seat for seat in seats_at(state) if name in [each.name for each in run_by(seat, state)]), None)

    def hear(self, seat, reply):
        if not seat.is_gm:
            self._heard += [str(reply)] if isinstance(reply, Exception) else [*reply.log, *map(str, reply.waiting)]

    def leaks(self, before, events, acted):
        """In what has reached a player since the last time. `acted` are the entries that were seen at work."""
        state, waiting = self._table.state_and_waiting()
        texts, self._heard = [*self._heard, *(event.public for event in events if event.public)], []
        for seat in seats_at(state) if waiting else ():
            texts += [repr(each) for pending in waiting.values() for each in _prompts(seated(seat, state), pending)]
        creatures = [*before.creatures.values(), *state.creatures.values()]
        self._open |= acted
        self._open |= {
            word.replace(" ", "_") for word in re.findall(r'(?<=")[a-z_ ]+|\w+', self.typed)
        } & self.book.headings.keys()
        found = self._secrets_among(texts, creatures)
        said = " ".join(
            step.text for key in acted for each in abilities_of(self.book[key]) for step in each.all_steps()
        )
        return found + [
            f"a foe's number in: {each.public}" for each in events if _tells_a_number(each, creatures, said)
        ]

    def _secrets_among(self, texts, creatures):
        library, foes = self._table.game.library, [each for each in creatures if each.foe]
        whole = "\n".join(texts).lower()
        keys = {key for foe in foes for key in library.in_force(foe).entries} - self._open if texts else ()
        names = [name for key in keys if (name := self.book.headings[key].name).lower() in whole]
        names = [name for name in names if not self._is_a_players(name, creatures)]
        words = {str(hp) for foe in foes for hp in (foe.hp, foe.max_hp) if hp > 999}
        words |= {HIDDEN}.intersection(foe.name for foe in foes)
        found = [(name, text) for name in names for text in texts if _names(text, name)]
        found += [(word, text) for word in words for text in texts if word in text]
        return sorted(f"{secret} in: {text:.300}" for secret, text in found)

    def _is_a_players(self, name, creatures):
        """Or a part of the name of something that is in the open."""
        library = self._table.game.library
        in_force = [library.in_force(each) for each in creatures if not each.foe]
        keys = self._open.union(*(each.entries for each in in_force))
        known = [*(self.book.text_of(key) for key in keys), *library.content.abilities]
        return any(name.lower() in text.lower().replace("_", " ") for text in known)

    def leaks_in_recap(self):
        recap = transfer.recap(self._table, public=True).data.decode()
        return self._secrets_among(recap.splitlines(), list(self._table.state().creatures.values()))


def _names(text, name):
    """As a title, or as the label of a term in some arithmetic."""
    return re.search(rf"\b{re.escape(name)}\b|(\d\)?|for|by|from) \(?{re.escape(name.lower())}\b", text)


def _tells_a_number(event, creatures, said):
    """Of foes alone, players read no payment, and no number but what they see: harm, healing, deeds and places."""
    foes = {each.name for each in creatures if each.foe}
    is_seen = event.kind is Happening.ACTION or ", for the GM: " in event.text
    if is_seen or not event.public or not event.about or not foes.issuperset(event.about):
        return False
    text = re.sub(r"\d+ (more )?[AR]P\b(?! left)|\b0 HP|\b[A-Z]\d+|covers (\w+ )?\d+|reaches \d+", "", event.public)
    for name in sorted({*event.about, *(each.name for each in creatures)}, key=len, reverse=True):
        text = text.replace(name, "")
    if event.kind in (Happening.PAYMENT, Happening.GAIN):
        return True
    numbers = {number for words, number in re.findall(r"((?:\w+ )?(\d+))", text) if words not in said}
    return bool(numbers - {str(event.amount)} if event.kind in (Happening.HARM, Happening.HEALING) else numbers)


def what_depends_on_foes(state, table_with):
    """What a player sees, and may do, must be the same against foes with other numbers and no entries."""

    def stripped(foe):
        sheet = replace(foe.sheet, abilities=(), spells=(), perks=(), choices=(), pack=(), trait="", coins=7)
        return replace(foe, sheet=sheet, drawn=(), flow=foe.flow + 1, hp=foe.hp * 2, max_hp=foe.max_hp * 2)

    twin = replace(state, creatures={name: stripped(c) if c.foe else c for name, c in state.creatures.items()})
    seen = []
    for table in map(table_with, (state, twin)):
        snapshot, seats = Snapshots(table).latest(), seats_at(table.state())
        replies = [table.submit(Request(Call("options", {"bare": True})), seat) for seat in seats]
        listed = [each for reply in replies for key in ("options", "blocked") for each in reply.result[key]]
        seen.append({*map(repr, listed), *(repr(view_for(seat, snapshot)) for seat in seats)})
        seen[-1].update(repr(part) for seat in seats for card in own_cards(table, snapshot, seat) for part in card)
        table.journal.close()
    return sorted(f"{text:.300}" for text in (seen[0] ^ seen[1]) | {text for text in seen[0] if HIDDEN in text})
