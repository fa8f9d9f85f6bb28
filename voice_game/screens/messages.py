"""Reading what a page sends. Nothing in it is trusted."""

import json
import unicodedata
from typing import Any

from voice_game.dialogue.signals import Tap, Typed
from voice_game.game.moves import CARDS
from voice_game.game.seats import Source
from voice_game.language.commands import Intent

MAX_BYTES = 4096
MAX_TEXT = 500
# Turns the letter or digit before it into an emoji.
_AS_EMOJI = "\ufe0f"

Message = dict[str, Any]


class Refused(Exception):
    """Its argument names the text in screens.toml that tells the page why."""


def read(frame: str) -> Message:
    try:
        message = json.loads(frame)
    except (ValueError, RecursionError):
        raise Refused("unreadable") from None
    if not isinstance(message, dict):
        raise Refused("unreadable")
    return message


def value(message: Message, name: str, kind: type, default: object = None) -> Any:
    found = message.get(name, default)
    if type(found) is not kind:
        raise Refused("unreadable")
    return found


def line(message: Message, name: str, keep: str = "") -> str:
    """A short text, on one line unless it may `keep` breaks, with nothing in it that could steer a terminal."""
    text = value(message, name, str, "")
    if len(text) > MAX_TEXT:
        raise Refused("too_long")
    return "".join(letter if letter.isprintable() or letter in keep else " " for letter in text).strip()


def sayable(message: Message) -> str:
    """Only what can be said aloud: the referee skips the rest, and so would take another clue than was meant."""
    text = line(message, "text")
    pictured = any(unicodedata.category(letter) == "So" or letter == _AS_EMOJI for letter in text)
    if pictured or not any(map(str.isalnum, text)):
        raise Refused("not_sayable")
    return text


def tap(message: Message, source: Source) -> Tap | Typed:
    name, saw = line(message, "intent"), value(message, "saw", list)
    if name == "say":
        return Typed(sayable(message), source)
    kind = Intent(name).command.tap if name in list(Intent) else ""
    card = value(message, "card", int) if kind == "card" else None
    if not kind or [type(number) for number in saw] != [int, int] or card not in (None, *range(CARDS)):
        raise Refused("unreadable")
    return Tap(Intent(name), source, (saw[0], saw[1]), card, line(message, "text", "\n\t" * (name == Intent.MEND)))
