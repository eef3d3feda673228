"""Random legal characters, their gear and their foes, chosen for the entries that have yet to fire."""

import re
from functools import cache
from itertools import product

from random_characters import random_fields
from random_play.secrets import FOE_HP, HIDDEN

from rollkeeper.games.ettes.abilities import LIBRARY
from rollkeeper.games.ettes.facts import FACTS
from rollkeeper.games.ettes.skills import SKILLS, TOP_LEVEL
from rollkeeper.games.ettes.weapon_categories import ARMOR_KINDS, RANGED_CATEGORIES, category_named
from rollkeeper.games.ettes.words.items import ITEM_KINDS

PLAYERS, FOE = ("Ada", "Bran"), "Ogre"


def the_book():
    return LIBRARY.edition(with_book=True).book


def is_gear(entry):
    """Whether it is a thing, or comes with a weapon or a shield."""
    return entry.kind in (*ITEM_KINDS, "material", "rune") or "weapons/" in entry.file


@cache
def mentioned_by(key):
    """The entries that one gives, calls, needs or changes: its data names them, their parts, or their kind."""
    book = the_book()
    text = re.sub(r"(?m)^(#|ruling|reminder|kind|name).*", "", book.text_of(key))
    words = {*re.findall(r"\w+", text), *re.findall(r'[":]([a-z\' -]+)(?="| or )', text)}
    found = {book.effect_owners.get(word) or book.owners.get(word, word) for word in words}
    choice = book[key].choice
    found.update(book.keys_of(choice.of) if choice and choice.grants else ())
    return sorted(found & book.headings.keys() - {key})


def leading_to(keys):
    """These entries, and all through which one of them may be had."""
    book, found = the_book(), set(keys)
    found.update(name for key in keys for name in getattr(book[key].facts, "lists", ()))
    found.update(name for key in keys for name in getattr(book[key].facts, "needs", ()))
    while more := {key for key in book.headings if key not in found and not found.isdisjoint(mentioned_by(key))}:
        found |= more
    return found


def build_line(referee, name, rng, unfired):
    """The class and the path are drawn by how much of theirs is left."""
    book = the_book()
    paths = [(key, path) for key in book.keys_of("class") for path in book[key].facts.paths]

    def left_in(key, path):
        features = [*book[key].facts.features, *book[path].facts.features]
        spells = [each for each in unfired if key in getattr(book[each].facts, "lists", ())]
        return len(
            unfired.intersection([key, path, *features, *(e for each in features for e in mentioned_by(each)), *spells])
        )

    [(key, path)] = rng.choices(paths, [0.001 + left_in(*each) ** 3 + 500 * (each[1] in unfired) for each in paths])
    facts = [book[each].facts for each in sorted(unfired)]
    prefer = {key, path, *unfired, *(need for each in facts for need in getattr(each, "needs", ()))}
    prefer -= {*book.keys_of("class", "path")} - {key, path}
    prefer |= {each.ancestry.lower() for each in facts if hasattr(each, "ancestry")}
    is_needed_whole = left_in(key, path) > 2 or len(unfired.intersection(book.keys_of("perk"))) > 20
    features = book[key].facts.features | book[path].facts.features
    needed = [level for each, level in features.items() if each in unfired]
    needed += [min(book[path].facts.features.values())] if path in unfired else []
    level = TOP_LEVEL if is_needed_whole else max([rng.randint(1, 7), *needed])
    fields = random_fields(referee.campaign, name, rng, level=level, prefer=prefer)
    return f"build {name} " + " ".join(f'{field}="{value}"' for field, value in fields.items())


def foe_line(name, rng, unfired):
    """A foe may have any entry. It gets some that have not fired, with those that they rest on, and a few others."""
    book = the_book()
    keys = [key for key, each in book.headings.items() if not is_gear(each) and each.kind not in ("class", "path")]
    wanted = [key for key in keys if key in unfired]
    chosen = [*rng.sample(wanted, min(len(wanted), 16)), *rng.sample(keys, 3)]
    chosen += [each for key in chosen for each in mentioned_by(key)[:3] if each in keys]
    spells = sorted({*(key for key in chosen if book[key].kind == "spell"), *rng.sample(book.keys_of("spell"), 3)})
    abilities = sorted({key for key in chosen if key not in spells})
    skills = " ".join(f"{skill}={rng.randint(30, 80)}" for skill in SKILLS)
    gear = f'weapon="{rng.choice(weapons_for(set()))}" uses_flow=yes'
    entries = f"spells={','.join(spells)} abilities={','.join(abilities)}"
    return f"add {name} level={TOP_LEVEL} max_hp={FOE_HP} {skills} {gear} {entries} --foe" + (
        " --hidden" if name == HIDDEN else ""
    )


def weapons_for(words):
    """The catalog's weapons that fit the most of these tags."""

    def tags(name):
        category = category_named(name)
        reach = "ranged" if category in RANGED_CATEGORIES else "melee"
        hands = "two_handed" if re.search("d1[02]", str(FACTS.weapon[name])) else "one_handed"
        return {f"weapon:{category}", reach, hands, name}

    fits = {name: len(words & tags(name)) for name in FACTS.weapon if category_named(name)}
    return [name for name, fit in fits.items() if fit == max(fits.values())]


def gear_line(name, entry, words, rng):
    """How a creature comes by an entry that is a thing, or that comes with a weapon."""
    facts = entry.facts
    if entry.kind == "service" or getattr(facts, "contains", None):
        return f'buy {name} "{entry.name}" --price 0 --force'
    if entry.kind in ITEM_KINDS:
        return f'give {name} "2 {entry.name}"'
    category = getattr(facts, "category", entry.file.removesuffix(".toml").rpartition("/")[2])
    words = {*words, category, f"weapon:{category}", getattr(facts, "only", "")}
    words |= {"ranged"} if getattr(facts, "ranged_only", False) else set()
    pieces = {
        "weapon": rng.choice(weapons_for(words)),
        "armor": rng.choice(ARMOR_KINDS),
        "shield": rng.choice(list(FACTS.shield)),
    }
    if entry.kind == "material":
        slot = rng.choice(["weapon", "armor", "armor"])
        return f'set {name} {slot}="{entry.name} {pieces[slot]}" --force'
    if entry.kind == "rune":
        slot, tier, type = rng.choice(list(product(facts.on, facts.tier_numbers, facts.types or [""])))
        return f'set {name} {slot}="{pieces[slot]} + {entry.name} {tier} {type}" --force'
    slot = "shield" if category == "shield" else "weapon"
    return f'set {name} {slot}="{pieces[slot]}" proficiencies=all --force'
