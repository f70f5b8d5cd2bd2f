"""The rulebook, step by step. The board has hazard in A4, B4 and C4, and Edge in F6."""

import pytest
from isis_cases import ALL_B, ALL_E, ALL_R, Month, fleet, order, position, spell, system

SCAN_FROM_HOME = {"systems": {"Home": {"scan": True}}}


def transfer(giver, receiver, amount, resource="energel"):
    return {"from": giver, "to": receiver, "resource": resource, "amount": amount}


class TestLogistics:
    def test_scuttling_needs_energel_aboard(self):
        before = position(fleet("Isis", "B2"), fleet("Xi", "G1", cargo=(0, 5, 5)))
        month = Month(before, Isis=order(scuttle=True), Xi=order(scuttle=True))
        assert [one["empire"] for one in month.after["fleets"]] == ["Xi"]

    @pytest.mark.parametrize(("amount", "stock", "moved"), [(3, 50, 3), (9, 4, 4), (99, 50, 10)])
    def test_a_transfer_is_the_least_of_amount_stock_and_room(self, amount, stock, moved):
        before = position(fleet("Isis", "A1"), stock=(0, stock, 0, 0))
        month = Month(before, Isis={"transfers": [transfer("Home", 1, amount, "rahtium")]})
        assert (month.fleet()["cargo"][1], month.system()["stock"][1]) == (5 + moved, stock - moved)

    def test_a_transfer_tells_apart_fleets_whose_numbers_end_in_the_same_bits(self):
        before = position(*(fleet("Isis", "B2", number) for number in (1, 65, 129)))
        before["empires"][0]["next_fleet"] = 130
        month = Month(before, Isis={"transfers": [transfer(1, 65, 2, "rahtium")]})
        assert [month.fleet(number=number)["cargo"][1] for number in (1, 65, 129)] == [3, 7, 5]

    def test_a_transfer_does_not_leave_its_sector(self):
        before = position(fleet("Isis", "A2"), stock=(9, 0, 0, 0))
        assert Month(before, Isis={"transfers": [transfer("Home", 1, 9)]}).system()["stock"][0] == 9

    def test_energel_transferred_this_month_powers_a_fleet(self):
        before = position(fleet("Isis", "A1", cargo=(0, 0, 0)), stock=(9, 0, 0, 0))
        month = Month(before, Isis={"transfers": [transfer("Home", 1, 1)]} | order(move="A2"))
        assert (month.fleet()["sector"], month.fleet()["cargo"]) == ("A2", [0, 0, 0])

    def test_a_dark_fleet_pays_nothing_and_does_nothing(self):
        month = Month(position(fleet("Isis", "B2")), Isis=order(power=False, move="B3", scan=True))
        assert month.fleet() == fleet("Isis", "B2")
        assert list(month.reports["Isis"]["local_scans"]) == ["A1"]


class TestMovement:
    @pytest.mark.parametrize(
        ("origin", "target", "arrival", "bellevidium"),
        [
            pytest.param("B2", "C3", "C3", 5, id="a step is free"),
            pytest.param("B2", "D1", "D1", 4, id="a jump costs 1 B"),
            pytest.param("B2", "B4", "B4", 4, id="a jump may end in hazard"),
            pytest.param("B4", "B2", "B4", 5, id="no jump starts in hazard"),
            pytest.param("B3", "B5", "B3", 5, id="no jump crosses hazard"),
            pytest.param("B2", "E1", "B2", 5, id="three sectors is out of reach"),
            pytest.param("E5", "F6", "E5", 5, id="no fleet enters the Edge"),
            pytest.param("G1", "H1", "G1", 5, id="off the board is Edge"),
        ],
    )
    def test_a_move(self, origin, target, arrival, bellevidium):
        moved = Month(position(fleet("Isis", origin)), Isis=order(move=target)).fleet()
        assert (moved["sector"], moved["cargo"]) == (arrival, [4, 5, bellevidium])

    def test_on_a_hex_grid_six_sectors_are_a_free_step_away(self):
        before = position(fleet("Isis", "C3", cargo=(5, 0, 0)), grid="hex")
        around = [column + row for column in "BCD" for row in "234"]
        reached = {Month(before, Isis=order(move=target)).fleet()["sector"] for target in around}
        assert reached - {"C3"} == {"C2", "C4", "B2", "B3", "D2", "D3"}

    def test_fleets_pass_each_other(self):
        before = position(fleet("Isis", "B2"), fleet("Xi", "C2"))
        month = Month(before, Isis=order(move="C2"), Xi=order(move="B2"))
        assert [(one["sector"], one["hp"]) for one in month.after["fleets"]] == [("C2", 25), ("B2", 25)]

    def test_hazard_does_twelve_damage(self):
        month = Month(position(fleet("Isis", "A4", hp=13), fleet("Xi", "C4", hp=12)))
        assert (month.fleet()["hp"], month.fleet("Xi")) == (1, None)


class TestScans:
    def test_a_deep_scan_totals_hostile_hp_in_open_sectors_in_reach(self):
        hostile = [("D2", 20), ("D2", 7), ("B4", 25), ("E1", 9), ("B2", 25)]
        others = (fleet("Xi", sector, number, hp) for number, (sector, hp) in enumerate(hostile, 1))
        month = Month(position(fleet("Isis", "B2"), fleet("Isis", "D2", 2), *others), Isis=order(scan=True))
        assert month.reports["Isis"]["deep_scans"] == {"B2": {"D2": 27}}
        assert month.fleet()["cargo"] == [4, 4, 5]

    def test_only_those_who_scan_hear_the_pulses(self):
        before = position(fleet("Xi", "G1"), stock=(0, 1, 0, 0))
        assert Month(before, Xi=order(scan=True)).reports["Isis"]["pulses"] is None
        assert Month(before, Xi=order(scan=True), Isis=SCAN_FROM_HOME).reports["Isis"]["pulses"] == [
            "A1",
            "G1",
        ]

    def test_a_fleet_in_hazard_cannot_scan(self):
        month = Month(position(fleet("Isis", "A4")), Isis=order(scan=True))
        assert (month.reports["Isis"]["deep_scans"], month.fleet()["cargo"][1]) == ({}, 5)

    def test_a_local_scan_shows_owner_and_hp_of_dark_fleets_too(self):
        month = Month(position(fleet("Xi", "A1", hp=9, cargo=(0, 0, 0))))
        assert month.reports["Isis"]["local_scans"] == {"A1": [["Xi", 9]]}


class TestCombat:
    @staticmethod
    def rounds(*fleets, **orders):
        return Month(position(*fleets), **orders).reports["Isis"]["combats"][0]["rounds"]

    @pytest.mark.parametrize(
        ("ours", "theirs", "damage", "we_lose", "they_lose"),
        [
            ([5, 0, 0], [0, 5, 0], (0, 5), [1, 0, 0], [0, 6, 0]),
            ([2, 2, 1], [5, 0, 0], (4, 3), [1, 3, 1], [2, 0, 0]),
            ([1, 0, 0], [0, 0, 0], (1, 3), [1, 0, 0], [0, 0, 0]),
            ([0, 0, 0], [0, 0, 0], (2, 2), [0, 0, 0], [0, 0, 0]),
        ],
    )
    def test_a_round(self, ours, theirs, damage, we_lose, they_lose):
        sides = (
            fleet(empire, "B2", cargo=(9, 8, 8), plan=[[*units, 0]] + [[0, 0, 0, 0]] * 4)
            for empire, units in (("Isis", ours), ("Xi", theirs))
        )
        month = Month(position(*sides))
        first = month.reports["Isis"]["combats"][0]["rounds"][0]
        assert (first["taken"], first["dealt"]) == damage
        assert [[8 - left for left in one["cargo"]] for one in month.after["fleets"]] == [we_lose, they_lose]

    def test_a_wild_becomes_the_counter_and_spends_no_mettle(self):
        wild = fleet("Isis", "B2", mettle=5, plan=[[0, 0, 0, 5]] + [[0, 0, 0, 0]] * 4)
        month = Month(position(wild, fleet("Xi", "B2", plan=ALL_B)))
        assert month.reports["Isis"]["combats"][0]["rounds"][0]["fielded"] == [0, 5, 0]
        assert month.fleet()["mettle"] == 6

    def test_a_fleet_fields_no_more_units_than_it_has_hp(self):
        weak = fleet("Isis", "B2", hp=3, plan=[[2, 2, 1, 0]] * 5)
        assert self.rounds(weak, fleet("Xi", "B2"))[0]["fielded"] == [1, 1, 1]

    @pytest.mark.parametrize(("supply", "fielded"), [(True, [0, 5, 0]), (False, [0, 0, 0])])
    def test_an_unpaired_fleet_supplies_unless_ordered_not_to(self, supply, fielded):
        fleets = (
            fleet("Isis", "B2", cargo=(1, 0, 0), plan=ALL_R),
            fleet("Isis", "B2", 2, 9),
            fleet("Xi", "B2"),
        )
        assert self.rounds(*fleets, Isis=order(2, supply=supply))[0]["fielded"] == fielded

    def test_the_strongest_fleets_are_paired_first(self):
        month = Month(position(fleet("Isis", "B2", hp=20), fleet("Isis", "B2", 2, hp=21), fleet("Xi", "B2")))
        assert [combat["fleet"] for combat in month.reports["Isis"]["combats"]] == [2]

    @pytest.mark.parametrize(("number", "spared"), [(1, "Thoth"), (2, "Isis"), (3, "Xi")])
    def test_precedence_rotates_with_the_month(self, number, spared):
        empires = ("Isis", "Xi", "Thoth")
        month = Month(position(*(fleet(name, "B2") for name in empires), empires=empires, month=number))
        assert [name for name in empires if not month.reports[name]["combats"]] == [spared]

    def test_a_winner_gains_mettle_and_a_loser_loses_it(self):
        month = Month(position(fleet("Isis", "B2", mettle=3, plan=ALL_E), fleet("Xi", "B2", mettle=3)))
        assert (month.fleet()["mettle"], month.fleet("Xi")["mettle"]) == (4, 2)

    def test_in_a_draw_both_gain_mettle(self):
        month = Month(position(fleet("Isis", "B2", mettle=10), fleet("Xi", "B2")))
        assert [(one["hp"], one["mettle"]) for one in month.after["fleets"]] == [(15, 10), (15, 1)]


class TestCaptureAndProduction:
    def test_a_system_is_taken_with_its_stock_and_gathers_at_once(self):
        vega = Month(position(fleet("Isis", "E2"))).system("Vega")
        assert (vega["owner"], vega["stock"]) == ("Isis", [8, 1, 1, 1])

    def test_a_system_without_an_owner_gathers_nothing(self):
        assert Month(position()).system("Vega")["stock"] == [7, 0, 0, 0]

    @pytest.mark.parametrize(("losers_stand", "owner"), [(False, "Isis"), (True, None)])
    def test_a_beaten_fleet_holds_the_sector_only_if_losers_stand(self, losers_stand, owner):
        before = position(fleet("Isis", "E2", plan=ALL_E), fleet("Xi", "E2"), losers_stand=losers_stand)
        assert Month(before).system("Vega")["owner"] == owner

    def test_a_dark_fleet_is_taken_with_hp_and_cargo_but_no_mettle(self):
        month = Month(position(fleet("Isis", "B2"), fleet("Xi", "B2", hp=7, cargo=(0, 3, 4), mettle=6)))
        prize = month.fleet("Isis", 10)
        assert (prize["hp"], prize["cargo"], prize["mettle"], month.fleet("Xi")) == (7, [0, 3, 4], 0, None)

    def test_no_fleet_is_taken_beyond_max_fleets(self):
        dark = fleet("Xi", "B2", cargo=(0, 0, 0))
        assert Month(position(fleet("Isis", "B2"), dark, max_fleets=1)).fleet("Xi") == dark

    def test_repairs_come_before_builds(self):
        before = position(fleet("Isis", "A1", hp=20), stock=(54, 0, 0, 0))
        month = Month(before, Isis={"systems": {"Home": {"repair": [{"fleet": 1, "hp": 9}], "build": 2}}})
        assert [(one["number"], one["hp"]) for one in month.after["fleets"]] == [(1, 25), (10, 25)]
        assert month.system()["stock"][0] == 24

    def test_a_system_taken_this_month_builds_nothing(self):
        build = {"systems": {"Home": {"build": 1}}}
        month = Month(position(fleet("Xi", "A1"), stock=(25, 0, 0, 0)), Isis=build, Xi=build)
        assert (len(month.after["fleets"]), month.system()["stock"][0]) == (1, 25)


class TestSpells:
    @staticmethod
    def report(*spells):
        before = position(fleet("Xi", "B2", hp=9), stock=(0, 1, 0, 30))
        return Month(before, Isis={"spells": list(spells)} | SCAN_FROM_HOME).reports["Isis"]

    def test_mirage_and_black_like_night_change_deep_scans(self):
        report = self.report(spell("mirage", "C1"), spell("mirage", "C1"), spell("black_like_night", "B2"))
        assert report["deep_scans"] == {"A1": {"C1": 2, "B2": 8}}

    def test_crystal_shock_and_spectral_shift_change_pulses(self):
        spells = spell("crystal_shock", "G1"), spell("crystal_shock", "A4"), spell("spectral_shift", "A1")
        assert self.report(*spells)["pulses"] == ["G1"]

    def test_farsight_fails_in_a_cloud(self):
        assert self.report(spell("farsight", "B2"))["local_scans"]["B2"] == [["Xi", 9]]
        assert "B2" not in self.report(spell("farsight", "B2"), spell("cloud", "B2"))["local_scans"]

    def test_each_shield_absorbs_one_point(self):
        assert (
            Month(position(fleet("Isis", "A4")), Isis={"spells": [spell("shield", 1)] * 2}).fleet()["hp"]
            == 15
        )

    def test_an_implosion_hits_the_strongest_and_is_netted_with_a_restore(self):
        before = position(fleet("Xi", "B2", hp=24), fleet("Xi", "B2", 2))
        implosions = {"spells": [spell("spacial_implosion", "B2")] * 3}
        month = Month(before, Isis=implosions, Xi={"spells": [spell("restore", 2, "Prime")]})
        assert [one["hp"] for one in month.after["fleets"]] == [24, 23]

    @pytest.mark.parametrize(("cries", "wilds"), [(0, 1), (1, 0)])
    def test_a_blessing_gives_a_wild_and_a_haunting_cry_takes_it(self, cries, wilds):
        before = position(fleet("Isis", "B2", plan=[[0, 0, 0, 1]] * 5), fleet("Xi", "B2"))
        curses = {"spells": [spell("haunting_cry", "B2", "Prime")] * cries}
        month = Month(before, Isis={"spells": [spell("blessing_from_high", 1)]}, Xi=curses)
        assert sum(sum(one["fielded"]) for one in month.reports["Isis"]["combats"][0]["rounds"]) == wilds

    def test_a_fardrop_carries_one_unit_any_distance(self):
        fardrop = {"system": "Home", "spell": "fardrop", "from": "Home", "to": 1, "resource": "rahtium"}
        month = Month(position(fleet("Isis", "G1"), stock=(0, 4, 0, 5)), Isis={"spells": [fardrop]})
        assert (month.fleet()["cargo"][1], month.system()["stock"]) == (6, [0, 3, 0, 0])

    @pytest.mark.parametrize(
        ("dispells", "well", "hp"),
        [
            pytest.param([], None, 10, id="both work"),
            pytest.param(["minor_dispell"], None, 9, id="a Minor Dispell cancels only the Shield"),
            pytest.param(["major_dispell"], None, 8, id="a Major Dispell cancels both"),
            pytest.param([], "B3", 8, id="so does the Daemon Well, from an adjacent sector"),
        ],
    )
    def test_dispells_against_a_shield_and_a_restore(self, dispells, well, hp):
        ours = {"spells": [spell("shield", 1), spell("restore", 1)]}
        theirs = {"spells": [spell(name, "A4", "Prime") for name in dispells]}
        month = Month(position(fleet("Isis", "A4", hp=20), well=well), Isis=ours, Xi=theirs)
        assert (month.fleet()["hp"], month.system()["stock"][3]) == (hp, 23)

    def test_a_spell_that_cannot_be_paid_or_aimed_costs_nothing(self):
        spells = [
            spell("major_dispell", "B2"),
            spell("mirage", "F6"),
            spell("shield", 9),
            spell("cloud", "B2"),
        ]
        assert Month(position(stock=(0, 0, 0, 5)), Isis={"spells": spells}).system()["stock"][3] == 3


class TestTheEnd:
    def test_each_system_scores_a_point_a_month(self):
        month = Month(position(fleet("Isis", "E2")))
        assert ([empire["score"] for empire in month.after["empires"]], month.ranks) == ([2, 1], None)

    def test_an_empire_with_no_system_and_no_powered_fleet_is_out(self):
        month = Month(position(fleet("Isis", "G7"), fleet("Xi", "B2", cargo=(0, 0, 0)), month=4))
        assert (month.after["empires"][1]["out"], month.ranks) == (4, {"Isis": 1, "Xi": 2})
        assert month.fleet("Xi")

    def test_holding_victory_systems_beats_any_score(self):
        before = position(fleet("Isis", "E2"), victory_systems=2)
        before["empires"][1]["score"] = 99
        assert Month(before).ranks == {"Isis": 1, "Xi": 2}

    def test_at_the_month_limit_equals_share_a_rank(self):
        empires = ("Isis", "Xi", "Thoth", "Karnak")
        systems = [system(name, f"{column}1", name) for name, column in zip(empires, "ABCD", strict=True)]
        before = position(empires=empires, systems=systems, month=30)
        for empire, score in zip(before["empires"], (5, 9, 5, 2), strict=True):
            empire["score"] = score
        assert Month(before).ranks == {"Isis": 2, "Xi": 1, "Thoth": 2, "Karnak": 4}
