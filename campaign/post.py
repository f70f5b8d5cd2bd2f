"""Writes reports into folders, one for each reader, so that nothing private lies beside what is public."""

import re
import unicodedata
from pathlib import Path

from ..engine.outputs import write_atomically
from .campaign import Campaign
from .desk import PUBLIC
from .document import Document, Paragraph
from .formats import Format
from .reports import Edition


def write_reports(campaign: Campaign, out: Path, form: Format, edition: Edition) -> list[Path]:
    """Returns the folders."""
    folders = []
    for reader in (PUBLIC, *campaign.seats, None):
        folders.append(out / folder_name(campaign, reader))
        _write(folders[-1], f"turn-{edition.turn:03}", form, edition, reader, edition.document(reader))
    return folders


def write_catch_up(campaign: Campaign, out: Path, form: Format, seat: str) -> Path:
    """All that the seat has been told since the game began, for a player who takes it over."""
    edition, folder = Edition(campaign, since=0), out / folder_name(campaign, seat)
    welcome = Paragraph(
        f"You now play {seat}. First comes each turn so far, as this seat saw it; then how things stand."
    )
    document = Document(f"Catch-up pack for {seat}", [welcome, *edition.document(seat).blocks])
    _write(folder, f"catch-up-{edition.turn:03}", form, edition, seat, document)
    return folder


def folder_name(campaign: Campaign, reader: str | None) -> str:
    """A seat's has its number, since its name may be anything."""
    if not reader:
        return "gm" if reader is None else "public"
    letters = unicodedata.normalize("NFKD", reader).encode("ascii", "ignore").decode().lower()
    return "-".join([f"seat-{campaign.seats.index(reader) + 1}", *re.findall("[a-z0-9]+", letters[:40])])


def _write(
    folder: Path, stem: str, form: Format, edition: Edition, reader: str | None, document: Document
) -> None:
    picture = edition.picture(reader)
    messages = form.render(document, picture)
    files = {f"{stem}.png": picture}
    for number, message in enumerate(messages, 1):
        part = f"-part-{number:0{max(len(str(len(messages))), 2)}}" if len(messages) > 1 else ""
        files[f"{stem}{part}{form.suffix}"] = message.encode()
    for name, data in files.items():
        write_atomically(folder / name, data)
    # A part left from a longer, earlier edition would be posted with these.
    for path in folder.iterdir():
        if path.name not in files and re.fullmatch(rf"{stem}(-part-\d+)?{re.escape(form.suffix)}", path.name):
            path.unlink()
