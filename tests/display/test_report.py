"""A tournament's report in a real browser, with no network."""

import json
import re

import pytest
from playwright.sync_api import expect

from starseat.arena.tournament import run_tournament
from starseat.configs import shipped

MARKUP = "</script><b>x</b>{{7*7}}\"'"
NAMES = [MARKUP, "=1+1", "W" * 100]


def test_the_report_shows_the_standings_as_text_fits_a_phone_and_leads_to_replays(browser, tmp_path):
    agents = [{"name": n, "source": s} for n, s in zip(NAMES, ["scripted", "random", "idle"], strict=True)]
    text = shipped("scenarios")["isis/skirmish"].read_text()
    first_system = re.findall(r'name = (".*?")', text)[0]
    (tmp_path / "map.toml").write_text(text.replace(first_system, json.dumps(MARKUP)))
    scenarios = ["jaehadar/skirmish", {"name": MARKUP, "source": str(tmp_path / "map.toml")}]
    standings, trouble = run_tournament(tmp_path, scenarios=scenarios, agents=agents, games=72, replays=2), []
    page = browser.new_page(offline=True)
    for event in ("console", "pageerror", "requestfailed"):
        page.on(event, trouble.append)
    requests = []
    page.on("request", lambda request: requests.append(request.url))
    page.goto(report := (tmp_path / "report.html").as_uri())
    assert [url for url in requests if not url.startswith("data:")] == [report]

    names = [agent.name for agent in standings.agents]
    assert page.locator("#wins .name").all_text_contents() == names
    assert page.locator(".scenario h2").all_text_contents() == ["jaehadar/skirmish", MARKUP]
    assert page.locator("b, script").count() == 0
    shares = [f"{score.share:.0%}" for row in standings.head_to_head.values() for score in row.values()]
    assert page.locator("#matrix td[title]").all_text_contents() == shares
    dots = [dot.bounding_box()["x"] for dot in page.locator("#ratings circle").all()]
    first, second, last = (agent.rating for agent in standings.agents)
    assert (dots[1] - dots[2]) / (dots[0] - dots[2]) == pytest.approx(
        (second - last) / (first - last), abs=0.01
    )

    page.set_viewport_size({"width": 360, "height": 740})
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.evaluate("[...document.images].map(image => image.naturalWidth > 0)") == [True, True]
    page.locator("#replays a").last.click()
    expect(page.locator("#heading")).not_to_be_empty()
    assert page.locator(".agent").all_text_contents() == standings.replays[-1].agents
    assert MARKUP[:10] in page.locator("#map").text_content()
    assert "x" not in page.locator("b").all_text_contents()
    assert trouble == []
