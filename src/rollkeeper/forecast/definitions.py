"""What an ability's data says, as text that leaves out its wording, so that a change to its rules can be noticed."""

from functools import cache, lru_cache
from zlib import crc32

from msgspec import Struct

from rollkeeper.core.abilities.entries import Ability
from rollkeeper.core.abilities.library import Library
from rollkeeper.core.abilities.predicates import Predicate, Test
from rollkeeper.core.abilities.values import Formula
from rollkeeper.core.abilities.vocabulary import Quantity, Vocabulary
from rollkeeper.core.creature import C

_WORDING = ("name", "synonyms", "says", "text", "typed", "offered")
_NO_DEFAULT = object()


@lru_cache(maxsize=1024)
def definition_of(library: Library[C], ability: Ability[C]) -> str:
    facts = {fact: name for name, fact in library.vocabulary.facts.items()}

    def spelled(value: object) -> str:
        match value:
            case Predicate():
                return spelled(value.clauses)
            case Test(wanted, word, fact, subject):
                return f"{wanted} {subject} {facts.get(fact, 'comparison') if fact else 'tag'}:{word}"
            case Formula(text, _):
                return text
            case Quantity() | Vocabulary():
                return type(value).__name__
            case Struct():
                return spelled({key: each for key, each in not_at_default(value).items() if key not in _WORDING})
            case dict():
                return spelled(sorted(f"{key}={spelled(each)}" for key, each in value.items()))
            case frozenset():
                return spelled(sorted(value))
            case tuple() | list():
                return f"[{', '.join(map(spelled, value))}]"
            case int() | str() | None:
                return str(value)
        return spelled([getattr(value, slot) for slot in getattr(value, "__slots__", ())])

    return spelled(ability)


def checksum_of(library: Library[C], ability: Ability[C]) -> str:
    return f"{crc32(definition_of(library, ability).encode()):08x}"


def not_at_default(record: Struct) -> dict[str, object]:
    """The fields of a record that have no default, or differ from it. An empty mapping counts as a default."""
    values = ((key, getattr(record, key), default) for key, default in _defaults(type(record)).items())
    return {key: value for key, value, default in values if value != default and value != {}}


@cache
def _defaults(kind: type[Struct]) -> dict[str, object]:
    names, defaults = kind.__struct_fields__, kind.__struct_defaults__
    return dict(zip(names, [_NO_DEFAULT] * (len(names) - len(defaults)) + list(defaults), strict=True))
