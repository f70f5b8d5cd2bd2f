"""Commands import what they need when they run, so that none waits for another's libraries."""

import atexit
import gc
import os
import sys

import typer

from .adjudicate import adjudicate
from .campaign_office import campaign_app
from .demo import demo
from .exploit import exploit
from .export import export
from .match import match
from .play import play
from .record import record
from .replay import replay
from .tournament import tournament
from .train import train

_OBJECTS_BETWEEN_COLLECTIONS = 100_000

app = typer.Typer(
    help="AI opponents and self-play training for Isis Space and the Jae'Hadar System Conflict.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for command in (demo, train, exploit, export, match, tournament, play, replay, record, adjudicate):
    app.command()(command)
app.add_typer(campaign_app, name="campaign")


def main() -> None:
    # Torch's threads spin while they wait, which on a busy machine slows them many times over.
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
    # Numba and torch make a great many objects that last. Searching them for garbage, while they load and
    # again on the way out, would take a third of a short command's time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    atexit.register(gc.freeze)
    from ..engine.inputs import InputError

    try:
        app()
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        sys.exit(2)
    except OSError as error:
        print(f"Error: {error.filename or 'a file'}: {error.strerror or error}", file=sys.stderr)
        sys.exit(1)
