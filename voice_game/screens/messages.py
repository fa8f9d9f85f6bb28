"""What a page sends. Nothing in it is trusted."""

import json
import unicodedata
from typing import Annotated, Any, TypeVar

import msgspec
from msgspec import Meta, Struct

from voice_game.dialogue import signals
from voice_game.game.moves import CARDS
from voice_game.game.seats import Source
from voice_game.language.commands import Intent
from voice_game.screens import host_view, status

MAX_MESSAGE_BYTES = 4096
# JSON may spell one byte of a word list as six.
MAX_HOST_BYTES = 6 * host_view.MAX_WORDS_BYTES + MAX_MESSAGE_BYTES
MAX_TEXT = 500
# Turns the letter or digit before it into an emoji.
_AS_EMOJI = "\ufe0f"
_TAPS = {intent.value: intent for intent in Intent if intent.command.tap}
_Kind = TypeVar("_Kind")


class Refused(Exception):
    """Its argument names the text in screens.toml that tells the page why."""


class Message(Struct, tag_field="do", tag=str.lower):
    pass


class Enter(Message):
    """The tokens that a page holds, shown as it connects."""

    key: str = ""
    stored: str = ""
    host: str = ""
    ticket: str = ""


class Pair(Message):
    code: str = ""


class KeyHere(Message, tag="key_here"):
    key: str = ""


class Open(Message):
    deal: int


class Check(Message):
    text: str = ""


class Share(Message):
    address: str = ""


class Tap(Message):
    intent: str
    saw: tuple[int, int]
    card: Annotated[int, Meta(ge=0, lt=CARDS)] | None = None
    text: str = ""

    def signal(self, source: Source) -> signals.Tap | signals.Typed:
        if self.intent == "say":
            return signals.Typed(sayable(self.text), source)
        intent = _TAPS.get(self.intent)
        if intent is None or (intent.command.tap == "card" and self.card is None):
            raise Refused("unreadable")
        card = self.card if intent.command.tap == "card" else None
        return signals.Tap(intent, source, self.saw, card, line(self.text, "\n\t" * (intent is Intent.MEND)))


class Setup(Message):
    action: status.Action
    choices: dict[str, str | int | bool] = {}
    words: str = ""
    # An upload's name, and its bytes in Base64.
    file: str | None = None
    content: bytes | None = None
    which: str = ""

    def checked(self) -> status.Setup:
        if not all(host_view.may_choose(*choice) for choice in self.choices.items()):
            raise Refused("unreadable")
        try:
            if max(len(self.words.encode()), len(self.content or b"")) > host_view.MAX_WORDS_BYTES:
                raise Refused("words_too_large")
        except UnicodeEncodeError:
            raise Refused("words_not_utf8") from None
        choices = {name: line(choice) if isinstance(choice, str) else choice for name, choice in self.choices.items()}
        upload = None if self.file is None else status.Upload(line(self.file), read(self.content, bytes))
        return status.Setup(self.action, choices, self.words, upload, line(self.which))


def parse(frame: str) -> dict[str, Any]:
    """Not by msgspec's parser, which would reject a whole message, id and all, for half a surrogate pair."""
    try:
        return read(json.loads(frame), dict[str, Any])
    except (ValueError, RecursionError):
        raise Refused("unreadable") from None


def read(fields: object, kind: type[_Kind]) -> _Kind:
    try:
        return msgspec.convert(fields, kind)
    except (msgspec.ValidationError, UnicodeError):
        raise Refused("unreadable") from None


def line(text: str, keep: str = "") -> str:
    """A short text, on one line unless it may `keep` breaks, with nothing in it that could steer a terminal."""
    if len(text) > MAX_TEXT:
        raise Refused("too_long")
    return "".join(letter if letter.isprintable() or letter in keep else " " for letter in text).strip()


def sayable(text: str) -> str:
    """Only what can be said aloud: the referee skips the rest, and so would take another clue than was meant."""
    text = line(text)
    pictured = any(unicodedata.category(letter) == "So" or letter == _AS_EMOJI for letter in text)
    if pictured or not any(map(str.isalnum, text)):
        raise Refused("not_sayable")
    return text
