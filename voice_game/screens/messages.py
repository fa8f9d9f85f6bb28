"""Reading what a page sends. Nothing in it is trusted."""

import json
from typing import Any

from voice_game.rules.moves import CARDS
from voice_game.screens import host_view
from voice_game.status import Setup, Tap

MAX_BYTES = 4096
# JSON may spell one byte of a word list as six.
MAX_HOST_BYTES = 6 * host_view.MAX_WORDS_BYTES + MAX_BYTES
MAX_TEXT = 500
_WITH_CARD = ("point", "touch", "cover", "mend")
_WITH_TEXT = ("say", "mend", "yes")
_PLAIN = (
    *("no", "pass", "foul", "allow", "cover_any", "no_cover", "undo", "new_game", "show_key"),
    *("hourglass", "stop_hourglass", "pause", "wake", "repeat", "not_a_clue", "begin"),
)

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


def line(message: Message, name: str) -> str:
    """A short text on one line, with nothing in it that could steer a terminal."""
    text = value(message, name, str, "")
    if len(text) > MAX_TEXT:
        raise Refused("too_long")
    return "".join(letter if letter.isprintable() else " " for letter in text).strip()


def tap(message: Message, from_key_screen: bool) -> Tap:
    intent, saw = line(message, "intent"), value(message, "saw", list)
    card = value(message, "card", int) if intent in _WITH_CARD else None
    known = intent in (*_PLAIN, *_WITH_CARD, *_WITH_TEXT)
    if not known or [type(number) for number in saw] != [int, int] or card not in (None, *range(CARDS)):
        raise Refused("unreadable")
    return Tap(intent, from_key_screen, (saw[0], saw[1]), card, line(message, "text") if intent in _WITH_TEXT else "")


def setup(message: Message) -> Setup:
    action, words = value(message, "action", str), value(message, "words", str, "")
    given = value(message, "choices", dict, {})
    if action not in ("open", "try", "start", "resume") or not all(_may_choose(*choice) for choice in given.items()):
        raise Refused("unreadable")
    try:
        if len(words.encode()) > host_view.MAX_WORDS_BYTES:
            raise Refused("words_too_large")
    except UnicodeEncodeError:
        raise Refused("words_not_utf8") from None
    return Setup(action, {name: line(given, name) if type(c) is str else c for name, c in given.items()}, words)


def _may_choose(name: str, choice: object) -> bool:
    """No choice may name a path: a page can go back to the deck, but cannot open a file."""
    if name == "words":
        return choice == ""
    if name == "language":
        return choice in list(host_view.languages())
    return name in host_view.CHOICES and type(choice) in (str, int, bool)
