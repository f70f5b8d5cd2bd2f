import pytest
from PIL import Image, ImageDraw

from starseat.display.painter import Group, paint
from starseat.display.shapes import Circle, Text
from starseat.display.style import BACKGROUND, INK, font


def test_a_picture_leaves_nothing_on_the_next_with_its_backdrop():
    backdrop = Group([Circle((20, 20), 15, "#336699")])
    bare = paint((40, 40), backdrop, []).tobytes()
    assert paint((40, 40), backdrop, [Text((20, 20), "25", 12)]).tobytes() != bare
    assert paint((40, 40), backdrop, []).tobytes() == bare
    assert paint((40, 40), Group([Circle((20, 20), 9, "#336699")]), []).tobytes() != bare


@pytest.mark.parametrize(("anchor", "code"), [("start", "lm"), ("middle", "mm"), ("end", "rm")])
@pytest.mark.parametrize("words", ["Jagged fjord", ".", ""])
def test_kept_lettering_is_what_pillow_would_draw(words, anchor, code):
    direct = Image.new("RGB", (400, 80), BACKGROUND)
    ImageDraw.Draw(direct, "RGBA").text((200.75, 40.25), words, INK, font(26), code, stroke_width=1)
    painted = paint((200, 40), Group([]), [Text((100.375, 20.125), words, 13, INK, anchor, bold=True)])
    assert painted.tobytes() == direct.reduce(2).tobytes()
