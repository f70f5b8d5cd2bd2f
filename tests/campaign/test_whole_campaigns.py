"""Campaigns from start to end, through the command line."""

import hashlib
import json
import shlex
import sys

import pytest
from game_master import ISIS, JAEHADAR, GameMaster, opening

from starseat.arena.replay import Replay
from starseat.campaign.campaign import open_campaign

VOXEN, EARTH = "United Voxen Federation", "United Earth Alliance"


def test_an_isis_campaign(gm):
    gm.new(ISIS, "human", "human")
    published = gm.status()["seed_hash"]
    gm.submit("Isis", 'name fleet 1 as "7th Assault"\n7th Assault move C3, scan\nalways Isis Star scan')
    assert "did you mean 'Xi Prime'" in gm.submit("Xi", "Xi Prme scan", exit_code=2)
    assert gm.states() == ["in", "error"]
    assert "C3" not in gm.run("status") + gm.run("status", "--json")
    assert "waits for the orders of Xi" in gm.refused("resolve", "--turn", 1)
    gm.submit("Xi", "2 move F6")
    before = gm.file.read_bytes()
    assert "fleet 1 jumps from A1 to C3" in gm.resolve("--dry-run")
    assert gm.file.read_bytes() == before
    gm.resolve()
    assert "resolved already" in gm.refused("resolve", "--turn", 1)
    assert "has not begun" in gm.refused("resolve", "--turn", 3)

    gm.submit("Isis", "Orders for Isis, turn 2\n7th move Altair\nIsis Star transfer 9 E to 7th")
    gm.resolve("--missing", "hold")
    report = gm.report("seat-1")
    assert "Isis takes Altair (D4)" in report
    assert "to 7th Assault: skipped, as the two were not in one sector" in report
    assert "scans from A1" in report  # by the standing order
    played = gm.now
    assert "Turn 2 is open again" in gm.run("undo")
    assert gm.states() == ["in", "missing"]
    gm.resolve("--missing", "Xi=hold")
    assert gm.now == played
    assert "(reissue 1)" in gm.report("public")

    gm.submit("Xi", "2 hold")
    assert "are dropped" in gm.run("seat", "Xi", "scripted")
    assert "a bot plays 'Xi'" in gm.refused("submit", "Xi", gm.write("late.txt", "pass"))
    gm.resolve("--missing", "bot")
    assert "a bot played this turn for you" in gm.report("seat-1")
    gm.run("seat", "Xi", "human")
    pack = (gm.folder / "game-reports/seat-2-xi/catch-up-003.txt").read_text()
    assert all(f"Turn {turn} (" in pack for turn in (1, 2, 3))
    assert "7th Assault" not in pack
    while not gm.status()["over"]:
        gm.resolve("--missing", "bot")
    assert "the game is over" in gm.refused("resolve", "--turn", gm.now.turn)
    _check_the_end(gm, published)


def test_a_jaehadar_campaign(gm):
    gm.new(JAEHADAR, "human", "scripted")
    published = gm.status()["seed_hash"]
    gm.submit(
        "Voxen",
        """deploy all in Old Landing
        attack Tarn from Old Landing
        attack Highfield from Tarn only if at least 5 remain
        move all but 2 from Voxhaven to Concord""",
    )
    assert "dice: too few" in gm.refused("resolve", "--turn", 1, "--dice", gm.write("dice.txt", "7 7"))
    gm.resolve("--dice", gm.write("dice.txt", "5:6\n9:3\n"), "--to-human")
    played = gm.now
    gm.run("undo")
    gm.resolve("--to-human")
    assert (gm.now, gm.now.turn) == (played, 3)
    report = gm.report("seat-1")
    assert "taken with 3 (dice 5:6 9:3)" in report
    assert "only if at least 5 remain: skipped, as Tarn had 3" in report
    assert "Moves 3 from Voxhaven to Concord" in report

    gm.submit("Voxen", "deploy all in Concord\nattack Far Dunes from Concord")
    gm.resolve("--to-human")
    played = gm.now
    gm.submit("Voxen", "pass")
    assert "Dropped the orders" in gm.run("undo", "--turn", 3)
    assert "not the last" in gm.refused("undo", "--turn", 3)
    gm.resolve("--to-human")
    assert gm.now == played
    assert gm.states() == ["missing", "not due"]

    gm.resolve("--missing", "hold", "--to-human")
    gm.run("seat", "Earth", "human")
    gm.submit("Voxen", "deploy 1 in Voxhaven")
    assert "are kept" in gm.run("seat", "Voxen", "scripted", "--keep-orders")
    gm.resolve("--to-human")
    assert gm.now.authors == {VOXEN: "human"}
    gm.run("seat", "Earth", "scripted")
    gm.resolve("--to-human")
    assert gm.status()["over"]
    assert "Turn 1 was played with dice that the game master entered" in _check_the_end(gm, published)


def _check_the_end(gm, published):
    told = gm.run("verify", "--hash", published)
    assert "Taken back: turn" in told
    assert "does not have the hash" in gm.refused("verify", "--hash", "0" * 64)
    secret = gm.report("public").split()[-1]
    assert hashlib.sha256(secret.encode()).hexdigest() == published
    gm.run("export", gm.folder / "game.replay")
    replay = Replay.load(gm.folder / "game.replay")
    replay.verify()
    assert replay.history.ranks == gm.status()["ranks"]
    assert "is the campaign itself" in gm.refused("export", gm.file)
    return told


def test_the_last_whole_set_counts(gm):
    gm.new(ISIS, "human", "idle")
    gm.submit("Isis", "1 move B1\n2 move B1")
    gm.submit("Isis", "1 move B2")
    assert "your earlier set counts" in gm.submit("Isis", "1 move A2\n2 mvoe A2", exit_code=2)
    for heading in ("Orders for Xi", "Turn 2", "## Orders for Isis, turn 2", "Isis orders, month 7"):
        error = gm.refused("submit", "Isis", gm.write("stray.txt", f"{heading}\n1 move C3"))
        assert "headed for" in error
        assert "C3" not in error
    assert gm.status()["seats"][0]["messages"] == 3
    gm.resolve()
    assert [fleet["sector"] for fleet in gm.now.position["fleets"][:2]] == ["B2", "A1"]


def test_a_seat_that_is_out_is_not_waited_for(gm):
    position = opening(ISIS)
    position["empires"].append({"name": "Stray", "next_fleet": 2, "score": 0, "out": None})
    position["fleets"].append(position["fleets"][0] | {"empire": "Stray", "sector": "D3", "cargo": [0, 0, 0]})
    gm.new(position, "scripted", "scripted", "human").submit("Stray", "always 1 scan")
    gm.resolve()
    assert "fleet 1 lay dark, as there was too little Energel" in gm.report("seat-3")
    gm.resolve()
    assert gm.states() == ["bot", "bot", "not due"]
    assert "Orders for Stray" not in gm.report("seat-3")


def test_standing_orders_last_until_overruled_cancelled_or_lost(gm):
    gm.new(ISIS, "human", "idle")

    def played(text):
        gm.submit("Isis", text)
        gm.resolve()
        return [(act["do"], act["piece"], act["value"]) for act in gm.now.acts["Isis"]]

    both = [("scan", 1, True), ("scan", "Isis Star", True)]
    assert played("always 1 scan\nalways Isis Star scan") == both
    assert played("1 no scan") == [("scan", 1, False), both[1]]
    assert played("always 1 scan") == both
    assert played("cancel standing order 1") == both[:1]
    played("1 scuttle")
    assert played("pass") == []


@pytest.mark.parametrize(
    ("scenario", "good", "change", "bad", "cause"),
    [
        (
            ISIS,
            ["Xi fleet 2", "hp=9"],
            "Xi 2: hp: was 25, is now 9",
            ["Xi fleet 2", "energel=30"],
            "at most 25",
        ),
        (
            JAEHADAR,
            ["Windmark", "owner=Voxen"],
            f"owner: was none, is now {VOXEN}",
            ["Hope", "divisions=0"],
            "at least 1",
        ),
    ],
)
def test_an_edit_is_checked_logged_and_can_be_undone(gm, scenario, good, change, bad, cause):
    gm.new(scenario, "scripted").resolve()
    before = gm.now
    assert cause in gm.refused("edit", *bad, "--reason", "a slip")
    assert change in gm.run("edit", *good, "--reason", "a ruling")
    assert change in gm.report("gm")
    assert "CORRECTED" in gm.report("seat-2")
    gm.resolve()
    assert "Edited before turn 2 (a ruling)" in gm.run("verify")
    gm.run("undo")
    gm.run("undo")
    assert gm.now == before
    gm.run("export", "--position")
    position = json.loads((gm.folder / "game-position.json").read_text())
    later = position | {key: 5 for key in ("month", "round") if key in position}
    assert "cannot change" in gm.refused(
        "edit", "--position", gm.write("later.json", later), "--reason", "no"
    )


def test_verify_finds_a_result_that_the_rules_do_not_give(gm):
    gm.new(JAEHADAR, "scripted").resolve()
    with open_campaign(gm.file, "write") as campaign:
        campaign.ledger.strike(next(campaign.ledger.newest_first("step")))
        campaign.now.position["provinces"]["Hope"]["divisions"] += 1
        campaign.advance(campaign.now)
    assert "turn 1 does not come out as it was stored: position: provinces: Hope" in gm.refused("verify")


def test_a_campaign_outlives_its_scenario_and_checkpoint(gm):
    from starseat.agents.checkpoint import save_policy
    from starseat.agents.network import new_policy

    checkpoint = gm.folder / "bot.safetensors"
    save_policy(checkpoint, "isis", new_policy("isis", 16), {})
    assert "cannot play" in GameMaster(gm.folder / "other").refused("new", JAEHADAR, checkpoint)
    gm.new(opening(ISIS), checkpoint, "scripted")
    checkpoint.unlink()
    (gm.folder / "start.json").unlink()
    assert "bot learned (bot.safetensors)" in gm.resolve()
    assert "exists already" in gm.refused("new", ISIS, "human")


def test_a_stored_program_needs_consent_and_is_sent_its_past(gm):
    bot = gm.write(
        "bot.py",
        """import json, sys
for count, line in enumerate(sys.stdin, 1):
    print(json.dumps({"fleets": {"1": {"move": f"A{count}"}}}) if count < 3 else "?", flush=True)""",
    )
    gm.new(ISIS, f"cmd:{shlex.join([sys.executable, str(bot)])}", "idle")
    assert "--allow-code" in gm.refused("resolve", "--turn", 1)
    gm.resolve("--allow-code")
    gm.resolve("--allow-code")
    assert gm.now.position["fleets"][0]["sector"] == "A2"
    assert "Fault: the bot of Isis answered" in gm.resolve("--allow-code")
