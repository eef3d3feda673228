"""Characters with all that the book gives their class, for the tests of the screens."""

from rollkeeper.games import find_game

BOOK = find_game("ettes").library.edition(with_book=True).book
CLASSES = BOOK.keys_of("class")
SKILLS = "melee=70 ranged=65 spellcasting=72 endurance=55 athletics=60 religion=60"
FOES = ("add Ogre max_hp=200 melee=60 armor=3 weapon=d10 --foe", "add Orc max_hp=60 melee=50 weapon=d6 --foe")
SEL = (
    "add Sel class=sorcerer level=6 spellcasting=72 'spells=frost shard,mana barrier,magic weapon,dancing blade' "
    "'perks=basic metamagic' 'items=2 healing potion,longsword' coins=60g"
).replace("'", '"')
KARA = "add Kara class=barbarian level=1 melee=70 weapon=longsword reaction=none"


def with_everything(name, class_key, level=20):
    """Up to 45 spells, and as many perks as levels: each class has a different ninth of them."""
    spells = [key for key in BOOK.keys_of("spell") if class_key in BOOK[key].facts.lists][:45]
    perks = BOOK.keys_of("perk")[CLASSES.index(class_key) :: len(CLASSES)][:level]
    lists = f'"perks={",".join(perks)}" "spells={",".join(spells)}"'
    return f"add {name} class={class_key} level={level} path={BOOK[class_key].facts.paths[0]} {SKILLS} {lists}"
