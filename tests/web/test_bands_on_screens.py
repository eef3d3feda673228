"""Range bands on the GM's screen and on a phone."""


def test_the_gm_sets_the_bands_and_a_player_closes_in_and_steps_back(people, serving):
    server = serving("ettes", sample=False)
    server.do("add Kara max_hp=40 melee=60", "add Orc max_hp=30 --foe", "add Imp max_hp=9 --foe --hidden")
    server.do("fight start Kara,Orc,Imp")
    gm, kara = people.gm(server), people.player(server, "Kara")
    with gm.budget(3):
        gm.tap("Range bands")
        gm.pick("Medium")
        gm.tap("Set", "dialog[open] footer")
    gm.sees("#order", "Medium from Orc and Imp")
    kara.sees("#me", "Medium from Orc")

    with kara.budget(2):
        kara.tap("Engage")
        kara.sees("dialog[open] .chip[data-side=foe]", "Orc Medium")
        kara.sees("dialog[open] .prospect", "It costs 2 AP.")
        kara.tap("Engage", "dialog[open] footer")
    gm.sees("#order", "Engaged with Kara")
    kara.tap("Attack")
    kara.sees("dialog[open] [data-param=target] .chip:has(:checked)", "Orc Engaged")
    kara.tap("Close", "dialog[open]")
    kara.tap("Step back")
    kara.sees("#order", "Short from Kara")
    assert "Imp" not in kara.page.content()
    assert server.sheet("Kara")["ap"] == 3
