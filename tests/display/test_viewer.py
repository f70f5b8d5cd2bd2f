"""The viewer in a real browser, with no network."""

import json

import pytest
from PIL import Image
from playwright.sync_api import expect
from recorded import recorded

from starseat.arena.replay import Replay
from starseat.display.frame import frames_of
from starseat.engine import GAMES

MARKUP = "</script><b>x</b>{{7*7}}"
each_game = pytest.mark.parametrize("game", GAMES)


@pytest.fixture
def watch(browser, tmp_path):
    """Opens a replay. The test fails if the page logs anything or asks for another file."""
    page, path, trouble = browser.new_page(offline=True), tmp_path / "game.html", []
    page.on("console", lambda message: trouble.append(message.text))
    page.on("pageerror", lambda error: trouble.append(str(error)))
    page.on(
        "request",
        lambda request: request.url.startswith((path.as_uri(), "data:")) or trouble.append(request.url),
    )

    def watch(replay):
        replay.save(path)
        page.goto(path.as_uri())
        expect(page.locator("#heading")).not_to_be_empty()
        return page

    yield watch
    page.close()
    assert trouble == []


def frame(replay, turn, seat=None):
    history = replay.history
    return frames_of(replay.game).frame(history.turns[turn - 1], history.position_after(turn - 1), seat)


@each_game
def test_keys_step_through_every_turn_and_a_picture_can_be_saved(watch, game):
    replay = recorded(game)
    page, last = watch(replay), len(replay.history.turns)
    for _ in range(last + 1):
        page.keyboard.press("ArrowRight")
    expect(page.locator("#standings .rank.first").first).to_be_visible()
    page.keyboard.press("ArrowLeft")
    shown = frame(replay, last - 1)
    assert page.locator("#heading").text_content() == shown.heading
    assert page.locator("#account span").all_text_contents() == [entry.text for entry in shown.entries]
    assert page.locator("#map > g:last-child > *").count() == len(shown.shapes)
    assert page.locator("#graphs polyline").count() == len(shown.measures) * len(replay.agents)
    with page.expect_download() as download:
        page.click("#export")
    with Image.open(download.value.path()) as picture:
        assert len(picture.getcolors(1 << 24)) > 1000


def test_play_runs_to_the_end_and_stops(watch):
    replay = recorded("isis")
    page = watch(replay)
    page.clock.install()
    page.keyboard.press(" ")
    page.clock.run_for(60_000)
    assert page.locator("#timeline").input_value() == str(len(replay.history.turns))
    assert page.locator("#play").get_attribute("aria-pressed") == "false"


def test_a_seats_view_has_only_its_own_fleets(watch):
    page = watch(recorded("isis"))
    ours, theirs = (page.locator(f'#map [data-tip*="{empire} fleet 1"]') for empire in ("Isis", "Xi"))
    assert min(ours.count(), theirs.count()) > 0
    page.get_by_role("button", name="Isis").click()
    assert theirs.count() == 0
    ours.first.hover(force=True)
    expect(page.locator("#tip")).to_contain_text("Isis fleet 1: 25 HP")


@each_game
def test_names_stay_text_and_the_page_fits_a_phone(watch, game, tmp_path):
    replay = recorded(game)
    replay.scenario, replay.agents[0] = MARKUP, MARKUP
    replay.faults.append({"seat": 0, "turn": 1, "cause": MARKUP})
    replay.save(path := tmp_path / "game.json")
    path.write_text(path.read_text().replace(json.dumps(replay.seat_names[0]), json.dumps(MARKUP)))
    page = watch(Replay.load(path))
    page.set_viewport_size({"width": 360, "height": 740})
    page.keyboard.press("ArrowRight")
    for place in ("h1", "#standings b", ".agent", "#faults"):
        assert MARKUP in page.locator(place).first.text_content()
    assert MARKUP in "".join(page.locator("#heading, #account").all_text_contents())
    assert page.locator("b").all_text_contents() == [MARKUP, replay.seat_names[1]]
    assert page.evaluate("document.documentElement.scrollWidth") == 360
