"""Words to acts, and acts to words."""

import time
from ast import literal_eval

import pytest
from game_master import ISIS, JAEHADAR, opening

from starseat.agents import make_agent
from starseat.arena.replay import record_game
from starseat.campaign.desk import Books, Dice, Step, desk_of
from starseat.campaign.isis.acts import as_acts, as_orders
from starseat.campaign.lexicon import seat_lexicon
from starseat.campaign.receipt import Address, read_message
from starseat.campaign.turns import advise
from starseat.engine import InputError, adjudicate, load_scenario
from starseat.engine.isis.fog import fogged

VOXEN = "United Voxen Federation"


def read(position, seat, text):
    seen = fogged(position, seat) if position["game"] == "isis" else position
    address = Address(seat, seat_lexicon([seat, "Other"]), {"turn": 1, "month": 1, "round": 1})
    return read_message(text, desk_of(position["game"]).scribe(seen, seat), address)


def isis(text, names=("7th Assault", "7th Reserve")):
    position = opening(ISIS)
    for fleet, name in zip(position["fleets"], names, strict=False):
        fleet["name"] = name
    return read(position, "Isis", text)


def jaehadar(text):
    return read(opening(JAEHADAR), VOXEN, text)


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("7th Assault move C3", "7th Assault move C3"),
        ("  7TH   assault\tMOVES to c 3.", "7th Assault move C3"),
        ("move \u201c7th Assault\u201d to Castor  // go", "7th Assault move G1"),
        (
            "> - **7th Ass**: jump B2, scan and no supply",
            "7th Assault move B2|7th Assault scan|7th Assault no supply",
        ),
        ("[quote=Bob][b]fleet #2[/b] go dark[/quote]", "7th Reserve power off"),
        ("```text\r\n1) 1 hold; scuttle 2\r\n```", "7th Assault hold|7th Reserve scuttle"),
        ("1 plan rberb", "7th Assault plan 5R / 5B / 5E / 5R / 5B"),
        (
            "1 plan 1,1,1,2 / 3R 2M / E / none / 0 5 0 0",
            "7th Assault plan 1E 1R 1B 2M / 3R 2M / 5E / none / 5R",
        ),
        ("Isis Star cast Mirage on B2", "Isis Star cast Mirage on B2"),
        ("isis casts black b2 3 times", "Isis Star cast Black like Night on B2, 3 times"),
        ("Isis Star cast minor dispel at Altair", "Isis Star cast Minor Dispell on D4"),
        ("Isis Star cast shield on fleet 2", "Isis Star cast Shield on 7th Reserve"),
        (
            "IsisStar cast Fardrop rah from 1 to 2",
            "Isis Star cast Fardrop Rahtium from 7th Assault to 7th Reserve",
        ),
        ("transfer 2 energel from 1 to Isis Star", "7th Assault transfer 2 Energel to Isis Star"),
        (
            "2 load 5E and all bell",
            "Isis Star transfer 5 Energel to 7th Reserve|Isis Star transfer all Bellevidium to 7th Reserve",
        ),
        (
            "Isis Star scan, build, repair 1 by 4 HP",
            "Isis Star scan|Isis Star build 1|Isis Star repair 7th Assault by 4 HP",
        ),
        ("build 2 fleets at Isis Star", "Isis Star build 2"),
        ("name 2 as Scan Force\nScan Force scan", 'name fleet 2 as "Scan Force"|"Scan Force" scan'),
        ("Standing order: Isis Star build max", "always Isis Star build max"),
        ("Isis, turn 1\n1 scan\n1 scan", "7th Assault scan"),
    ],
)
def test_isis_orders_as_people_type_them(typed, understood):
    receipt = isis(typed)
    assert (receipt.errors, receipt.understood) == ([], understood.split("|"))


@pytest.mark.parametrize(
    ("typed", "understood"),
    [
        ("Attack tarn from OLD LANDING", "attack Tarn from Old Landing"),
        (
            "old land attacks tarn, only if at least 5 remain",
            "attack Tarn from Old Landing only if at least 5 remain",
        ),
        (
            "attack from Concord to High if Tarn has fewer than 3",
            "attack Highfield from Concord only if Tarn has at most 2",
        ),
        (
            "attack Pale from Green if I don\u2019t hold Tarn",
            "attack Pale from Greenmere only if Tarn is not mine",
        ),
        ("deploy Voxhaven 3", "deploy 3 in Voxhaven"),
        ("place 1,000 divisions on Concord", "deploy 1000 in Concord"),
        (
            "move all but 1 to Concord from Vox if Vox has >= 4",
            "move all from Voxhaven to Concord only if Voxhaven has at least 4",
        ),
    ],
)
def test_jaehadar_orders_as_people_type_them(typed, understood):
    receipt = jaehadar(typed)
    assert (receipt.errors, receipt.understood) == ([], [understood])


@pytest.mark.parametrize(
    ("game", "typed", "cause"),
    [
        (isis, "7th move B2", "'7th' could be '7th Assault' or '7th Reserve'"),
        (
            isis,
            "pass\n7th Asault move B2",
            "Line 2 (7th Asault move B2): unknown fleet or system '7th Asault'; did you mean '7th Assault'",
        ),
        (isis, "1 mvoe B2", "did you mean 'move'"),
        (isis, "3 move B2", "unknown fleet or system '3'"),
        (isis, "1 move H9", "H9 is off the board"),
        (isis, "Xi Prime scan", "not your system"),
        (isis, "1 build 1", "only a system"),
        (isis, "Isis Star cast dispel on B2", "'Major Dispell' or 'Minor Dispell'"),
        (isis, "1 move B2\n1 move B1", "contradicts line 1"),
        (isis, "1 plan 6E / R / R / R / R", "round 1 fields 6 units"),
        (isis, "1 load -3 E", "not a whole number"),
        (isis, "~~1 move B2~~", "struck out"),
        (isis, "1 scan\nTurn 1\n2 scan", "second set"),
        (isis, "name 1 as Castor", "already names"),
        (isis, "# nothing", "holds no orders"),
        (isis, "Isis Star cast Mirage on B2 1000 times\n" * 2, "at most 1,024"),
        (jaehadar, "attack Tarn from Landing Old", "unknown province"),
        (jaehadar, "deploy 2.5 in Concord", "not a whole number"),
        (jaehadar, "move 50% from Vox to Con", "not an order"),
        (jaehadar, "attack Tarn from Old if => 5 remain", "unknown province"),
        (jaehadar, "deploy 2 in Te", "'Terra Nova' or 'Tether'"),
        (jaehadar, "move 1 from Vox to Con\nattack Tarn from Old", "no attack may follow a move"),
        (jaehadar, "move 1 from Vox to Con if at least 2 remain", "say where"),
    ],
)
def test_errors_give_the_line_and_the_cause(game, typed, cause):
    [error] = game(typed).errors
    assert cause in error


def test_a_line_with_two_meanings_is_refused():
    names = ("Deep", "Deep Scan")
    assert "could mean" in isis("Deep Scan move B2", names).errors[0]
    assert isis('"Deep Scan" move B2', names).acts == [{"piece": 2, "do": "move", "value": "B2"}]


def test_a_name_within_another_is_written_so_that_it_reads_back():
    for names in (("Rim", "Rim No"), ("Rim", "Rim North")):
        [words] = isis("1 scan off", names).understood
        assert isis(words, names).acts == [{"piece": 1, "do": "scan", "value": False}]


def test_a_receipt_warns_of_what_the_engine_would_skip():
    assert isis("1 move G7\n2 load 1E").warnings == [
        "Isis Star transfer 1 Energel to 7th Reserve: skipped, as the receiving fleet had no more room.",
        "7th Assault move G7: skipped, as the sector was out of reach.",
    ]
    position = opening(ISIS) | {"well": "D4"}
    position["fleets"][0] |= {"hp": 12, "sector": "C1"}
    assert read(position, "Isis", "1 move D1\nIsis Star cast Mirage on C3").warnings == [
        "Mirage on C3: paid for, but the Daemon Well or your own Dispell cancels it.",
        "fleet 1 is destroyed by hazardous space.",
    ]
    assert jaehadar("deploy 9 in Vox\nattack Hope from Vox").warnings == [
        "deploy 9 in Voxhaven: cut to 4, as there were too few points left.",
        "attack Hope from Voxhaven: skipped, as Voxhaven does not border Hope.",
    ]


def test_hostile_sizes_are_refused_quickly():
    started = time.process_time()
    with pytest.raises(InputError, match="limit of 4,096 lines"):
        isis("1 scan\n" * 100_000)
    assert "at most 40 words" in isis("move " * 100_000).errors[0]
    assert isis('"' + "'[quote " * 100_000).errors
    assert len(jaehadar(("attack from " * 6 + "if I hold x and " * 5 + "x is mine\n") * 1000).errors) == 31
    assert isis(("scan move to " * 13 + "\n") * 1000).errors
    assert time.process_time() - started < 10


AWKWARD = [
    'Say "move"',
    "to from and",
    "7",
    "C5",
    "@everyone",
    "[b]#1[/b]; x",
    "\u661f",
    "\U0001f680",
    "O\u2019Neil",
    "a // b",
]


@pytest.mark.parametrize("bot", ["scripted", "random"])
def test_an_isis_bots_orders_parse_back(bot):
    start = opening(ISIS)
    for piece, name in zip(start["systems"] + start["fleets"], AWKWARD, strict=False):
        piece["name"] = name
    for turn in record_game(start, [make_agent(bot)], seed=3).history.turns[:8]:
        position, orders = turn["position"], {}
        for seat, given in turn["orders"].items():
            seen = fogged(position, seat)
            acts, scribe = list(as_acts(given, seen)), desk_of("isis").scribe(seen, seat)
            receipt = read(position, seat, "\n".join(["pass", *map(scribe.words, acts)]))
            assert (receipt.errors, receipt.acts) == ([], acts)
            orders[seat] = as_orders(receipt.acts)[0]
        written, chosen = (
            adjudicate({"position": position, "orders": given}) for given in (orders, turn["orders"])
        )
        assert (written["position"], written["reports"]) == (chosen["position"], chosen["reports"])


@pytest.mark.parametrize("bot", ["scripted", "random"])
def test_a_jaehadar_bots_orders_parse_back(bot):
    text = str(opening(JAEHADAR))
    for old, new in zip(
        [
            "Voxhaven",
            "Tarn",
            "Hope",
            "Pale",
            "Concord",
            "Old Landing",
            "Pilgrim",
            "Shard",
            "Greenmere",
            "Seedvault",
        ],
        AWKWARD,
        strict=True,
    ):
        text = text.replace(repr(old), repr(new))
    desk, step = desk_of("jaehadar"), Step(1, literal_eval(text))
    while step.turn < 14 and not step.ranks:
        seat, dice = step.position["turn"], Dice(step.turn)
        for known_dice in (None, dice):
            acts = desk.ask_bot(make_agent(bot), lambda step=step: iter([step]), seat, step.turn, known_dice)
            words = map(desk.scribe(step.position, seat).words, acts)
            receipt = read(step.position, seat, "\n".join(["pass", *words]))
            assert (receipt.errors, receipt.acts) == ([], acts)
        step = desk.play(step, {seat: acts}, dice)
        assert step.record["notes"] == []  # the bot saw the dice that its acts are played with


@pytest.mark.parametrize("scenario", [ISIS, JAEHADAR])
def test_advice_is_a_message_that_submit_takes(gm, scenario):
    seat = load_scenario(scenario).seat_names[0]
    advice = advise(scenario, Books(), seat, "scripted")
    assert f"Accepted: {len(advice.splitlines()) - 1} orders" in gm.new(scenario, "human").submit(
        seat, advice
    )
