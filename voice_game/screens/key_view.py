"""The one place where the key leaves for a screen."""

from typing import Any

from voice_game.screens.status import Secrets, Status
from voice_game.screens.table_view import table_in_play


def view(status: Status, secrets: Secrets | None, opened_for: int | None) -> dict[str, Any] | None:
    """`opened_for` is the deal for which a paired key screen confirmed that it faces the spymasters."""
    table = table_in_play(status)
    if table is None or secrets is None:
        return None
    if opened_for == status.deal_number:
        return {"identities": secrets.key, "note": secrets.note}
    if table.key_shown:
        return {"identities": secrets.key, "note": ""}
    return None
