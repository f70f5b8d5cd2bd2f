"""No reader's report, receipt or picture, and no bot's orders, may depend on what it cannot know."""

from copy import deepcopy

import numpy as np
import pytest
from game_master import ISIS, JAEHADAR, GameMaster, opening

from starseat.agents import Agent
from starseat.campaign.campaign import open_campaign
from starseat.campaign.isis.acts import as_orders
from starseat.campaign.secret import seed_for
from starseat.campaign.turns import Ruling, resolve
from starseat.envs import make_batch


def _isis_pair():
    one = opening(ISIS)
    other = deepcopy(one)
    other["systems"][1]["stock"] = [90, 1, 2, 30]
    other["empires"][1]["next_fleet"] = 40
    other["fleets"][2] |= {"sector": "G5", "hp": 3, "name": "Ghost", "cargo": [4, 0, 1]}
    other["fleets"][3]["plan"] = [[1, 1, 1, 1]] * 5
    # Xi's Dispell falls on a Mirage that Isis cannot see the effect of.
    secret = 'Xi Prime cast Major Dispell on F2\nalways Xi Prime build 1\nGhost move G6\nname 2 as "Lurker"'
    own = "1 move B2, scan\n2 move G7\nIsis Star cast Mirage on F2\nIsis Star build 3"
    return [(one, "pass"), (other, secret)], "Isis", own, "Xi", ["Xi Prime", "energel=500"]


def _jaehadar_pair():
    one = opening(JAEHADAR) | {"fog": True}
    other = deepcopy(one)
    for name in ("New Geneva", "Shard", "Windmark"):
        other["provinces"][name]["divisions"] += 20
    secret = "deploy all in Seedvault\nattack Voxhaven from Hope\nmove 7 from New Geneva to Hope"
    own = "deploy 4 in Old\nattack Tarn from Old\nattack Pale from Greenmere if Shard has at most 5"
    return [(one, "pass"), (other, secret)], "Voxen", own, "Earth", ["Hope", "divisions=50"]


@pytest.mark.parametrize("pair", [_isis_pair, _jaehadar_pair])
def test_hidden_facts_change_nothing_that_a_seat_or_the_public_gets(tmp_path, pair):
    worlds, seat, own, rival, hidden_edit = pair()
    seen, everything = [], []
    for number, (position, secret) in enumerate(worlds):
        gm = GameMaster(tmp_path / str(number)).new(position, "human")
        told = [gm.submit(seat, "Ghost move G6\nattack Nowhere from Hope", exit_code=2), gm.submit(seat, own)]
        if position["game"] == "jaehadar":
            gm.resolve()
        gm.submit(rival, secret)
        gm.resolve()
        if number:
            gm.run("edit", *hidden_edit, "--reason", "a secret")
        files = gm.reports("--format", "html", "--since", 1)
        gm.run("seat", seat, "human", "--out", gm.folder / "pack")
        told += [path.read_bytes() for path in sorted((gm.folder / "pack").rglob("*.*"))]
        gm.resolve("--missing", "bot")
        told.append(next(iter(gm.now.acts.values())))  # what a bot makes of the seat
        seen.append(
            (told, {name: data for name, data in files.items() if name.startswith(("public", "seat-1"))})
        )
        everything.append(files)
    assert len(seen[0][1]) == 4
    assert seen[0] == seen[1]
    assert all(everything[0][name] != everything[1][name] for name in everything[0] if name.startswith("gm"))


class Spy(Agent):
    def decide(self, batch, rows, actions, orders):
        self.observation = batch.seen.observation[0, rows[0]]
        self.message, self.knowledge = batch.message(0, rows[0]), deepcopy(batch.knowledge)
        self.fleets = int(batch.arrays.state["fleet_count"][0])


def _fresh_contacts(knowledge):
    memory = knowledge.memory[0, 0]
    contacts = knowledge.contacts[0, 0, : memory["contact_count"]]
    return set(contacts[contacts["month"] == memory["month"]][["sector", "hp"]].tolist())


def test_a_bot_inherits_what_its_seat_was_told_and_no_more(gm, monkeypatch):
    gm.new("isis/duel", "scripted")
    live, spy, elephant = make_batch("isis/duel", 1, autoreset=False), Spy("spy"), Spy("elephant")
    live.reset()
    with open_campaign(gm.file, "rehearse") as campaign:
        while campaign.now.turn < 16 and not campaign.now.ranks:
            campaign.desk.ask_bot(spy, campaign.past, "Isis", 0, None)
            assert spy.message == live.message(0, 0)
            assert spy.fleets == len(spy.message["position"]["fleets"])
            for field in ("habits", "combats"):
                assert np.array_equal(spy.knowledge.memory[field][0, 0], live.knowledge.memory[field][0, 0])
            with monkeypatch.context() as patch:  # reading every report tells no more than the last few
                patch.setattr(campaign.desk, "LONG_TIME", 1000)
                campaign.desk.ask_bot(elephant, campaign.past, "Isis", 0, None)
            np.testing.assert_array_equal(spy.observation, elephant.observation)
            assert _fresh_contacts(spy.knowledge) == _fresh_contacts(live.knowledge)
            [step] = resolve(campaign, campaign.now.turn, Ruling())
            orders = {(0, seat): as_orders(acts)[0] for seat, acts in enumerate(step.acts.values())}
            live.step(live.default_actions(), orders)
        assert campaign.now.turn > 12
        assert campaign.now.lore["habits"]["Isis"]["combats"] > 0


def test_the_secret_is_new_each_time_and_each_use_has_its_own_seed(tmp_path, monkeypatch):
    monkeypatch.undo()
    first, second = (GameMaster(tmp_path / name).new(JAEHADAR, "scripted") for name in "ab")
    assert first.status()["seed_hash"] != second.status()["seed_hash"]
    first.resolve()
    first.run("export", first.folder / "replay.json")
    with open_campaign(first.file) as campaign:
        secret = campaign.charter.secret
    shown = b"".join([*first.reports().values(), (first.folder / "replay.json").read_bytes()])
    assert secret.encode() not in shown
    assert str(seed_for(secret, "dice", 1)).encode() not in shown
    assert len({seed_for(secret, *use) for use in [("dice", 1), ("dice", 2), ("luck", 1, 0), ("map",)]}) == 4
