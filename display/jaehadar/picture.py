"""A position as a picture."""

from PIL import Image

from ...engine.inputs import Json
from ..poster import poster
from .chart import Chart
from .frames import stage, still


def draw(position: Json) -> Image.Image:
    """The position may be a seat's fogged one."""
    return poster(stage(position), still(Chart(position)))
