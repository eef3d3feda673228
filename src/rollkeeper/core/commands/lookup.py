"""Looking up the entries of the book and of homebrew."""

from typing import TYPE_CHECKING, Annotated

from rollkeeper.core.abilities.finding import plainly
from rollkeeper.core.abilities.names import ABILITY_KINDS
from rollkeeper.core.command import Arg, Result, command
from rollkeeper.core.creature import C
from rollkeeper.core.errors import Refusal
from rollkeeper.core.report import Report, joined
from rollkeeper.core.scene import Scene
from rollkeeper.core.state import R
from rollkeeper.core.words import did_you_mean, pick, printable_lines, quoted

if TYPE_CHECKING:
    from rollkeeper.core.describing.catalogue import Catalogue, Listed
    from rollkeeper.core.describing.entries import Description


@command(
    "lookup",
    'lookup "frost shard"',
    "Characters",
    reads=True,
    players=("for", "words", "kind", "tier"),
    public=("counts", "entries"),
)
def lookup(
    scene: Scene[C, R],
    words: Annotated[
        str | None, Arg("An entry's name, a kind of entry, or words to search for.", rest=True, words="entry")
    ] = None,
    *,
    kind: Annotated[str | None, Arg("Search among this kind alone.", words="entry_kind")] = None,
    tier: Annotated[str | None, Arg("Give the numbers of this tier.", words="tier")] = None,
    reader: Annotated[str | None, Arg("Give this creature's own numbers, for what it has.", "name", "for")] = None,
) -> Result:
    """Say what an entry of the book or of homebrew does, list or search them, or count them by kind.

    Each is marked automatic, partly automatic or story. A description is made from the entry's data.
    """
    from rollkeeper.core.describing.catalogue import Catalogue

    catalogue = Catalogue(scene, scene[reader] if reader else None)
    level = catalogue.tier_named(tier) if tier else 0
    kind = kind and (catalogue.kind_named(kind) or pick(kind, catalogue.kinds, "kind of entry"))
    if not (words or kind):
        return _counts(scene, catalogue)
    if words and not kind and (kind := catalogue.kind_named(words)):
        words = None
    found = catalogue.of_kind(kind)
    if words:
        named = catalogue.named(words, found)
        is_one = len({each.name for each in named}) == 1 and _begins(named[0], words)
        effect = (
            None
            if kind or (is_one and plainly(named[0].name) == plainly(words))
            else catalogue.entries.get(words.lower())
        )
        found = [effect] if effect else named if is_one else catalogue.search(words, kind)
    if not found:
        guess = did_you_mean(words or "", (each.name for each in catalogue.of_kind(kind)))
        raise Refusal(f"No entry has {quoted(words or '')} in its name or its description. {guess or 'Try one word.'}")
    if len({each.name for each in found}) == 1:
        return {"entries": [_entry(scene, catalogue, each.key, level) for each in found]}
    return _list(scene, catalogue, found, f"Entries for {quoted(words)}" if words else catalogue.kinds[kind or ""])


def _begins(entry: "Listed", words: str) -> bool:
    return any(plainly(name).replace(" ", "").startswith(plainly(words).replace(" ", "")) for name in entry[:2])


def _counts(scene: Scene[C, R], catalogue: "Catalogue[C, R]") -> Result:
    from rollkeeper.core.describing.entries import SUPPORT

    counts = {kind: {mark: each[mark] for mark in SUPPORT} for kind, each in catalogue.counts().items()}
    rows = {catalogue.kinds[kind]: list(each.values()) for kind, each in counts.items()}
    rows |= {"All": [sum(column) for column in zip(*rows.values(), strict=True)]} if rows else {}
    cells = [(heading, str(sum(row)), *map(str, row)) for heading, row in rows.items()]
    note = "Name a kind or an entry, or give words to search for." if rows else "There are no entries yet."
    scene.reports.append(Report("Catalogue", ("Kind", "Entries", *map(str.capitalize, SUPPORT.values())), cells, note))
    return {"counts": counts}


def _list(scene: Scene[C, R], catalogue: "Catalogue[C, R]", found: "list[Listed]", title: str) -> Result:
    told = [catalogue.described(each.key) for each in found]
    rows = [(each.name, each.kind, _mark(each)) for each in told]
    scene.reports.append(Report(title, ("Name", "Kind", "In play"), rows, "Name one to read it."))
    return {"entries": [each._asdict() | {"support": catalogue.support(each.key)} for each in found]}


def _mark(told: "Description") -> str:
    """A common rule has none: for some of those, only the cost is kept track of."""
    return "" if told.kind in ABILITY_KINDS else told.mark


def _entry(scene: Scene[C, R], catalogue: "Catalogue[C, R]", key: str, tier: int) -> Result:
    told, tiers = catalogue.described(key, tier), catalogue.tiers_of(key)
    lines = [
        joined(told.kind[0].upper() + told.kind[1:], *told.facts, _mark(told).capitalize(), by=". ") + ".",
        *([f"With the numbers of the {told.tier} tier:"] if tiers else []),
        *told.lines,
        *([f"{told.whose} ruling: {told.ruling}"] if told.ruling else []),
        *([f"The author's page{f', {told.page}' if told.page else ''}: {told.link}"] if told.link else []),
    ]
    scene.reports.append(Report(told.name, (), [], printable_lines("\n".join(lines))))
    found = catalogue.entries[key]._asdict() | {"support": told.support}
    return {"description": told.lines, "ruling": told.ruling, "link": told.link} | found
