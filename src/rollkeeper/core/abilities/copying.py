"""An entry's text under another name, for a GM to make their own."""

import json
import re

from rollkeeper.core.abilities.entries import Entry
from rollkeeper.core.creature import C

_LABEL_STANDS_AFTER = r'(?:\b(?:has|bound|effect):|\b(?:effect|tied|like|suspends) = ")'
_KEY_STANDS_AFTER = (
    r"(?:(?<!\bhas)(?<!\bbound)(?<!\beffect)(?<!\bpick)(?<!\bchose)(?<!\btype)(?<!\bnoted)(?<!\bsuffers):"
    r'|\b(?:pool|action|entry) = "|^\[\[?|\.(?:action|rider|reaction|pool)s\.)'
)


def renamed(entry: Entry[C], text: str, key: str, name: str) -> str:
    """The keys and the labels of its parts change too, since each is unique in a campaign."""
    labels = {part.key: f"{name.lower()} {part.key}" for part in entry.parts if part.is_borne}
    keys = {each: f"{key}_{each}" for each in (*entry.pools, *(part.key for part in entry.parts if not part.is_borne))}
    keys[entry.key] = key
    if entry.name.lower() in labels:
        labels[entry.name.lower()] = name.lower()
    text = re.sub(rf"\b{entry.key}\.(?=(?:{'|'.join(entry.values)})\b)", f"{key}.", text) if entry.values else text
    text = _replaced(text, _LABEL_STANDS_AFTER, labels, r'(?=["\]]| or )')
    headings = {spelled: _quoted(new) for old, new in labels.items() for spelled in (old, f'"{old}"')}
    text = _replaced(text, r"\.effects\.", headings, r"[.\]]")
    text = _replaced(text, _KEY_STANDS_AFTER, keys, r"\b")
    text = re.sub(r"\bcost = \{.*?\}", lambda cost: _replaced(cost[0], "[{,] ", keys, " ="), text)
    text = re.sub(r"\bgrants = \[[^\]]*\]", lambda grants: _replaced(grants[0], '"', keys, '"'), text)
    return re.sub(
        r'(?m)^(kind = ".*"\n)(?:name = .*\n)?', lambda kind: f"{kind[1]}name = {_quoted(name)}\n", text, count=1
    )


def _replaced(text: str, before: str, words: dict[str, str], after: str) -> str:
    if not words:
        return text
    either = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
    return re.sub(f"(?m)({before})({either})(?={after})", lambda found: found[1] + words[found[2]], text)


def _quoted(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)
