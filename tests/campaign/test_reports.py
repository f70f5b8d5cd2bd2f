"""Reports in each format."""

import html
import json
import re

import pytest
from game_master import ISIS, JAEHADAR, opening
from markdown_it import MarkdownIt

from starseat.campaign.document import Bullets, Code, Document, Heading, Paragraph, Table
from starseat.campaign.formats import DISCORD_LIMIT, FORMATS

NASTY = '../@everyone <script>x</script> [/code][url=a]b[/url] ```**c** [d](http://e) "f"'


def nasty_opening(scenario):
    text = json.dumps(opening(scenario))
    for name in ("Isis", "Isis Star", "United Voxen Federation", "Old Landing"):
        text = text.replace(f'"{name}"', json.dumps(f"{NASTY} {len(name)}"))
    return json.loads(text)


def last_code(form, text):
    """The order template, as a player would copy it."""
    if form == "html":
        return html.unescape(re.findall("<pre>(.*?)</pre>", text, re.S)[-1])
    return text[text.rindex("\nOrders for ") :]


@pytest.mark.parametrize("scenario", [ISIS, JAEHADAR])
def test_names_stay_text_and_the_template_is_valid_unedited(gm, scenario):
    gm.new(nasty_opening(scenario), "human", "scripted").resolve("--missing", "bot", "--to-human")
    for form in FORMATS:
        files = gm.reports("--format", form)
        assert all(re.fullmatch(r"[a-z0-9-]+/[a-z0-9.-]+", name) for name in files)
        texts = {name: data.decode() for name, data in sorted(files.items()) if not name.endswith(".png")}
        for text in texts.values():
            _check_inert(form, text)
        own = "".join(text for name, text in texts.items() if name.startswith("seat-1"))
        assert "Accepted: 0 orders" in gm.submit("seat 1", last_code(form, own))


def _check_inert(form, text):
    if form == "html":
        assert "<script" not in text
        assert "&lt;script&gt;" in text
    elif form == "bbcode":
        assert set(re.findall(r"\[/?([a-z*]+)", text)) <= {"b", "u", "code", "list", "*"}
        assert text.count("[code]") == text.count("[/code]")
        assert "@everyone" not in text
    elif form == "discord":
        assert "@everyone" not in text
        assert len(text.encode("utf-16-le")) <= 2 * DISCORD_LIMIT
        assert not re.search("<(script|strong|a |em)", MarkdownIt().render(text))
        assert text.count("```") == len(re.findall("^```$", text, re.M))
        assert text.count("```") % 2 == 0


def test_discord_messages_fit_and_lose_nothing():
    rows = [(f"\U0001f680row{number}", number) for number in range(400)]
    blocks = [
        Heading("*" * 200),
        Table(["Name", "No."], rows),
        Paragraph("_ " * 3000),
        Code(["@" * 3000]),
        Bullets([NASTY] * 50),
    ]
    messages = FORMATS["discord"].render(Document(NASTY, blocks), None)
    for message in messages:
        _check_inert("discord", message)
    assert re.findall(r"row(\d+)", "".join(messages)) == [str(number) for number in range(400)]
    assert "".join(messages).count("@") == 3000 + 51


def test_a_shorter_reissue_leaves_no_old_part(gm):
    gm.new(ISIS, "scripted").resolve()
    stale = gm.folder / "out/public/turn-001-part-07.md"
    stale.parent.mkdir(parents=True)
    stale.write_text("old")
    gm.run("reports", "--out", gm.folder / "out", "--format", "discord")
    assert sorted(path.name for path in stale.parent.iterdir()) == ["turn-001.md", "turn-001.png"]
