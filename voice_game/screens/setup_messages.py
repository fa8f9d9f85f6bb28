"""Reading what the set-up screen sends."""

from voice_game.screens import host_view
from voice_game.screens.messages import MAX_BYTES, Message, Refused, line, value
from voice_game.status import Setup

# JSON may spell one byte of a word list as six.
MAX_HOST_BYTES = 6 * host_view.MAX_WORDS_BYTES + MAX_BYTES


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
