"""What the GM's page is told before committing: the odds of a command."""


def preview(server, line):
    return server.gm.post("/gm/preview", json={"line": line}).text


def test_a_preview_warns_of_points_that_a_waiting_command_holds(server):
    server.do("fight start Kara,Ogre", "set Kara ap=3")
    assert "%" in preview(server, "attack Kara Ogre")
    server.do("attack Kara Ogre --react none --dice 60")
    assert "holds 2 AP" in preview(server, "attack Kara Ogre")


def test_the_preview_of_a_rest_says_who_is_left_out_and_what_will_wait(server):
    server.do("set Finn hp=0", "set Kara hp=5")
    shown = preview(server, "rest --choose")
    assert "Finn is dying, and cannot rest." in shown
    assert "A rest plays no rounds" in shown
    assert "Kara lacks" in shown
    assert "Finn lacks" not in shown


def test_a_preview_says_nothing_of_a_command_that_has_no_odds(server):
    assert server.gm.post("/api/line", json={"line": "odds heal Kara 5"}).json()["code"] == "no_odds"
    assert preview(server, "heal Kara 5") == ""
