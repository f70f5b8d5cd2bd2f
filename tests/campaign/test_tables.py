"""Games under way, brought in from spreadsheets."""

import re

import pytest
from game_master import ISIS, JAEHADAR

from starseat.campaign.campaign import opening_of
from starseat.campaign.desk import Books
from starseat.engine import InputError

ISIS_BOOKS = """\
Authority,Name,+E,+R,+B,+P,E,R,B,P
Isis Empire,Isis Star,12,5,8,2,1200,12,1,6
,Castor,8,4,5,1,3,0,0,0
Xi Empire,Xi Prime,12,5,8,2,9,9,9,9

Authority,Fleet,Sector,HP,E,R,B,M
Isis Empire,7th Assault,C3,21,10,6,7,5
,Home Guard,A1,7,1,0,0,0
Xi Empire,Fleet 3,E3,13,5,5,5,1

Authority,Fleet,Round,E,R,B,M
Isis Empire,7th Assault,1,1,1,1,2
,,2,0,3,0,2
,,3,2,1,1,1
,,4,4,0,1,0
,,5,0,5,0,0

Authority,Score
Isis Empire,9
"""
JAEHADAR_BOOKS = """\
Faction,Province,Divisions
United Voxen Federation,Old Landing,6
,Greenmere,1
,Concord,2
United Earth Alliance,Voxhaven,3
,New Geneva,1
,Hope,1
,Seedvault,1
none,Blue Delta,0

Faction,Capital,Turns left
United Voxen Federation,Voxhaven,2
"""
TABLES = {ISIS: ISIS_BOOKS, JAEHADAR: JAEHADAR_BOOKS}


def position_of(gm, scenario, text):
    return opening_of(scenario, Books([gm.write("books.csv", text)], 5), 0)[1].position


def test_an_isis_game_under_way(gm):
    gm.new(ISIS, "human", "scripted", "--table", gm.write("books.csv", ISIS_BOOKS), "--month", 5)
    position = gm.now.position
    assert [system["owner"] for system in position["systems"]] == ["Isis", "Xi", "Isis", None, None]
    assert position["systems"][0]["stock"] == [1200, 12, 1, 6]
    assert [(fleet["empire"], fleet["number"], fleet.get("name")) for fleet in position["fleets"]] == [
        ("Isis", 7, "7th Assault"),
        ("Isis", 8, "Home Guard"),
        ("Xi", 3, None),
    ]
    assert position["fleets"][0]["plan"][:2] == [[1, 1, 1, 2], [0, 3, 0, 2]]
    assert position["empires"][0]["score"] == 9
    gm.submit("Isis", "Month 5\n7th Assault move C5")
    gm.run("resolve", "--turn", 5)
    assert gm.now.position["fleets"][0]["sector"] == "C5"


def test_a_jaehadar_game_under_way(gm):
    gm.new(
        JAEHADAR,
        "human",
        "--table",
        gm.write("books.csv", JAEHADAR_BOOKS),
        "--round",
        4,
        "--to-play",
        "Earth",
    )
    position = gm.now.position
    assert (position["round"], position["turn"]) == (4, "United Earth Alliance")
    assert position["provinces"]["Hope"] == {"owner": "United Earth Alliance", "divisions": 1}
    assert position["provinces"]["Blue Delta"] == {"owner": None, "divisions": 0}
    assert position["factions"][0]["turns_left"] == 2


SAVED = {
    "tabs": lambda text: text.replace(",", "\t"),
    "semicolons and decimal commas": lambda text: re.sub(
        r";(\d+)$", r";\1,0", text.replace(",", ";"), flags=re.M
    ),
    "Excel": lambda text: "\ufeff" + text.replace("\n", ",,\r\n").replace("1200", '"1,200"'),
    "titles and a margin": lambda text: "My game\n\n" + re.sub("^(?=.)", ",", text, flags=re.M),
    "spaces and case": lambda text: (
        text.replace(",", " , ").replace("Authority", "AUTHORITY").replace("Castor", "castor")
    ),
    "totals": lambda text: text.replace("\n\n", "\nTotal,,12\n\n"),
    "icons": lambda text: re.sub(r"\b[ERBPM]\b", "||", text),
    "full names": lambda text: text.replace(",E,R,B,", ",Energel,Rahtium,Bellevidium,").replace(
        "Faction", "Owner"
    ),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("scenario", TABLES)
def test_tables_as_people_save_them(gm, scenario, saved):
    clean = TABLES[scenario]
    assert position_of(gm, scenario, SAVED[saved](clean)) == position_of(gm, scenario, clean)


@pytest.mark.parametrize(
    ("scenario", "old", "new", "cause"),
    [
        (ISIS, "1200", "1.200", "books.csv: line 2: e: '1.200' is not a whole number"),
        (ISIS, "Castor", "Caster", "line 3: name: unknown system 'Caster'; did you mean 'Castor'"),
        (ISIS, "C3,21", "C3,", "line 7: hp: is blank"),
        (ISIS, "C3,21", "C3,26", "line 7: hp: should be less than or equal to 25"),
        (ISIS, ",,5,0,5,0,0\n", "", "has 4 of its 5 rounds"),
        (ISIS, "Xi Empire,Xi Prime,12,5,8,2,9,9,9,9\n", "", "without 'Xi Prime'"),
        (ISIS, "Name,+E", "Name,+Q", "line 1: unknown heading for systems '+q'"),
        (ISIS, "Name,+E,+R,+B,+P,E", "Name,+E,+R,+B,+P,Fuel", "line 1: "),
        (ISIS, "Sector,HP", "Sector,Hits", "line 6: "),
        (JAEHADAR, ",Hope,1", ",Hope,1\n,hope,2", "line 8: 'Hope' is listed twice"),
        (
            JAEHADAR,
            "United Voxen Federation,Old",
            "United,Old",
            "line 2: faction: 'United' could be",
        ),
        (JAEHADAR, "Voxhaven,2", "Voxhaven,", "Turns left"),
    ],
)
def test_a_fault_in_a_table_is_named(gm, scenario, old, new, cause):
    with pytest.raises(InputError, match=re.escape(cause)):
        position_of(gm, scenario, TABLES[scenario].replace(old, new))
