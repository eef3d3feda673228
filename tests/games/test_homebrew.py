"""A campaign's own abilities and foes: writing, copying, playing and sharing them, and all that is refused."""

import tomllib

import pytest

from rollkeeper import Campaign, Refusal
from rollkeeper.core.abilities.copying import renamed
from rollkeeper.core.abilities.own_files import LONGEST_FILE
from rollkeeper.games.ettes.abilities import LIBRARY

HAG = """
# Our swamp.
[mire_grasp]
kind = "ability"
pool = { size = 1, refills = "rest" }
modifiers = [{ stat = "max_hp", add = 3 }]

[mire_grasp.action]
target = "other"
cost = { ap = 1, mire_grasp = 1 }
steps = [{ do = "damage", to = "other", amount = "1d4 + {level}" }]

[bog_hag]
kind = "foe"
level = 3
max_hp = 30
FIELD = ["Mire Grasp"]
"""
WARDEN = """
[warden]
kind = "class"
hit_die = "d10"
features = { thick_hide = 1, warded = 3 }

[thick_hide]
kind = "feature"
modifiers = [{ stat = "dr", add = 1 }]

[warded]
kind = "feature"
modifiers = [{ stat = "dr", add = 2 }]
"""


def hag(game):
    return HAG.replace("FIELD", {"ettes": "abilities", "cphera": "specials"}[game])


def write(table, text, file="ours"):
    return table.call("homebrew write", file=file, text=text)


def hp(table, name):
    return table.do(f'show "{name}"').result["hp"]


@pytest.fixture
def ettes():
    with Campaign.scratch("ettes", seed=1) as table:
        table.do("rule abilities book")
        yield table


@pytest.mark.parametrize("game", ["ettes", "cphera"])
def test_an_ability_and_a_foe_of_homebrew_are_played_and_outlast_reopening_and_undo(game, tmp_path):
    with Campaign.create(tmp_path / "c", game, seed=1) as table:
        write(table, hag(game))
        table.do("add Kara max_hp=40")
        table.do('foe "Bog Hag"')
    with Campaign(tmp_path / "c") as table:
        assert hp(table, "Bog Hag") == 33
        assert table.do('odds --of Kara.hp use "Bog Hag" mire Kara').result["odds"]["33"] == "1/4"
        table.do('use "Bog Hag" mire Kara --dice 2')
        assert hp(table, "Kara") == 35
        with pytest.raises(Refusal, match="0 left"):
            table.do('use "Bog Hag" mire Kara')
        assert "Bog Hag keeps the name of Mire Grasp" in " ".join(table.do("homebrew remove ours").log)
        assert hp(table, "Bog Hag") == 30
        table.do("undo")
        assert hp(table, "Bog Hag") == 33


@pytest.mark.parametrize("game", ["ettes", "cphera"])
@pytest.mark.parametrize("export", ["party.csv", "party.tsv", "party.xlsx", "party.toml", "party.json", "all.json"])
def test_homebrew_lives_in_every_export(game, export, tmp_path):
    with Campaign.scratch(game, seed=1) as table, Campaign.scratch(game, seed=1) as other:
        write(table, hag(game))
        table.do('foe "Bog Hag"')
        table.call("export", file=str(tmp_path / export), history=export == "all.json")
        other.call("import", file=str(tmp_path / export))
        for line in ("show", "homebrew show ours"):
            assert other.do(line).result == table.do(line).result


def test_a_file_for_a_player_holds_no_foe_and_takes_none_away(ettes, tmp_path):
    write(ettes, hag("ettes"))
    ettes.do("add Kara max_hp=20 abilities=mire")
    ettes.call("export", file=str(file := tmp_path / "kara.toml"), only=["Kara"])
    assert "mire_grasp" in file.read_text() and "bog_hag" not in file.read_text()
    ettes.call("import", file=str(file), update=True)
    assert ettes.do("homebrew list").result["homebrew"] == {"ours": ["Mire Grasp", "Bog Hag"]}


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_a_file_is_shared_changed_and_imported_again_under_any_name(ettes, tmp_path, saved):
    write(ettes, hag("ettes"))
    ettes.call("homebrew export", file="ours", to=str(file := tmp_path / "swamp.toml"))
    file.write_bytes(saved(file.read_text().replace("max_hp = 30", "max_hp = 50")))
    with pytest.raises(Refusal, match="has homebrew ours already"):
        ettes.call("import", file=str(file))
    ettes.call("import", file=str(file), update=True)
    ettes.do("muster 2 Bog Hags")
    assert hp(ettes, "Bog Hags 2") == 53


def test_a_class_of_homebrew_has_its_hit_die_and_its_features_by_level(ettes):
    write(ettes, WARDEN)
    ettes.do("add Tor class=warden level=2")
    assert [ettes.do("show Tor").result[key] for key in ("hit_die", "reduction")] == ["d10", 1]
    ettes.do("set Tor level=3")
    assert ettes.do("show Tor").result["reduction"] == 3


def test_a_copy_under_its_own_name_stands_in_place_of_the_books(ettes):
    text = ettes.do("homebrew copy rage").result["text"]
    assert "in place of the game's own Rage" in " ".join(write(ettes, text.replace("size = 3", "size = 7"), "rage").log)
    ettes.do("add Kara class=barbarian")
    assert ettes.do("show Kara").result["uses"]["rage"] == 7


def test_a_renamed_copy_has_its_own_pool_and_effect(ettes):
    ettes.do("homebrew copy rage Blood Fury")
    ettes.do('add Tor max_hp=20 "abilities=blood fury"')
    ettes.do('use Tor "blood fury"')
    sheet = ettes.do("show Tor").result
    assert (sheet["uses"]["blood fury"], sheet["conditions"], sheet["temp_hp"]) == (2, ["blood fury"], 10)


def test_a_copied_class_and_a_copied_foe_can_be_used_at_once(ettes):
    ettes.do("homebrew copy barbarian Reaver")
    ettes.do("add Orc class=reaver level=2 melee=55 weapon=greataxe --foe")
    ettes.do("homebrew copy Orc Orc Chief")
    ettes.do('foe "Orc Chief"')
    orc, chief = (ettes.do(f'show "{name}"').result for name in ("Orc", "Orc Chief"))
    assert (chief | {"name": "Orc"}, orc["hit_die"], orc["uses"]["rage"]) == (orc, "d12", 3)


def test_every_entry_of_the_book_can_be_copied_under_another_name():
    book = LIBRARY.edition(with_book=True).book
    texts = {key: renamed(book[key], book.text_of(key), f"my_{key}", f"My {key} x") for key in book.headings}
    copies = LIBRARY.edition(tuple(texts.items()), with_book=True)
    copies.check()
    for key in book.headings:
        old, new = book[key], copies.book[f"my_{key}"]
        assert list(tomllib.loads(texts[key])) == [new.key]
        assert len(new.parts) == len(old.parts) and len(new.pools) == len(old.pools), key
        assert not {part.key for part in new.parts} & {part.key for part in old.parts}, key


ACTION = "[zap]\nkind = 'ability'\n[zap.action]\n"


@pytest.mark.parametrize(
    ("text", "told"),
    [
        (ACTION + "steps = [{ do = 'damgae', amount = 1 }]", r"ours, \[zap\]: action: steps.*Did you mean damage"),
        (ACTION + "taget = 'other'", r"ours, \[zap\]: action: .*Did you mean target"),
        ("[zap]\nkind = 'ability'\nmodifiers = [{ stat = 'dmage', add = 1 }]", r"\[zap\]: modifiers.*mean damage"),
        ("[imp]\nkind = 'foe'\nmele = 40", r"ours, \[imp\]: .*Did you mean melee"),
        ("[imp]\nkind = 'foe'\nabilities = 'raeg'", r"ours, \[imp\]: .*Did you mean Rage"),
        ("[zap]\nkind = 'spel'", "Did you mean spell"),
        ("[zap]\nname = 'Zap'", "Say what it is"),
        ("['Big Zap']\nkind = 'ability'", r"Write \[big_zap\]"),
        ("kind = 'ability'", "outside any entry"),
        ("[zap\nkind = 'ability'", "not valid TOML"),
        ("# nothing", "holds nothing"),
        ("game = 'cphera'\n[zap]\nkind = 'ability'", "is for the game"),
        ("[knight]\nkind = 'class'", "needs hit_die"),
        ("[zap]\nkind = 'ability'\n[zap.effects.prone]", "game's own .prone. has"),
        ("[attack]\nkind = 'ability'", "Every creature has"),
        ('[zap]\nkind = "ability"\nname = "\\u001b[2J"', "cannot be shown"),
        ("[zap]\nkind = 'ability'\nvalues = { a = 'zap.b', b = 'zap.a' }", "depends on itself"),
        ("[zap]\nkind = 'ability'\nx = " + "[" * 900 + "]" * 900, "nested"),
        ("[zap]\nkind = 'ability'\n" + "#" * LONGEST_FILE, "longer than 32,000"),
    ],
)
def test_a_fault_is_refused_with_its_place_and_changes_nothing(ettes, text, told):
    with pytest.raises(Refusal, match=told):
        write(ettes, text)
    assert ettes.do("homebrew list").result["homebrew"] == {}


def test_two_files_cannot_share_a_key_nor_one_go_that_another_needs(ettes):
    write(ettes, hag("ettes").partition("[bog_hag]")[0])
    with pytest.raises(Refusal, match=r"too\. Rename"):
        write(ettes, "[mire_grasp]\nkind = 'ability'", "theirs")
    write(ettes, "[imp]\nkind = 'foe'\nabilities = 'mire grasp'", "theirs")
    with pytest.raises(Refusal, match="theirs"):
        ettes.do("homebrew remove ours")


def test_homebrew_that_leans_on_the_book_needs_it_in_play(ettes):
    write(ettes, text := "[zap]\nkind = 'ability'\nmodifiers = [{ stat = 'rage.bonus', add = 1 }]")
    with pytest.raises(Refusal, match="needs the book"):
        ettes.do("rule abilities manual")
    with Campaign.scratch("ettes") as table, pytest.raises(Refusal, match="rule abilities book"):
        write(table, text)


@pytest.mark.parametrize(
    "endless",
    [
        "[[zap.triggers]]\non = 'is_harmed'\n"
        "steps = [{ do = 'heal', to = 'me', amount = 1 }, { do = 'damage', to = 'me', amount = 1 }]\n"
        "[zap.action]\nsteps = [{ do = 'damage', amount = 1 }]",
        "[zap.action]\nsteps = [{ do = 'take', action = 'zap' }]",
    ],
)
def test_an_endless_chain_is_refused_and_changes_nothing(ettes, endless):
    write(ettes, f"[zap]\nkind = 'ability'\n{endless}")
    before = ettes.do("add Tor max_hp=20 abilities=zap") and ettes.do("show").result
    with pytest.raises(Refusal):
        ettes.do("use Tor zap")
    assert ettes.do("show").result == before


def test_an_accent_is_the_same_however_it_was_saved(ettes):
    write(ettes, "[elan]\nkind = 'ability'\nname = 'E\u0301lan'")
    assert ettes.do("homebrew list").result["homebrew"] == {"ours": ["\u00c9lan"]}
