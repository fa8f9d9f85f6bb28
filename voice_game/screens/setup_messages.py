"""Reading what the set-up screen sends."""

import base64

from voice_game.screens import host_view
from voice_game.screens.messages import MAX_BYTES, Message, Refused, line, value
from voice_game.screens.status import Setup, Upload

# JSON may spell one byte of a word list as six.
MAX_HOST_BYTES = 6 * host_view.MAX_WORDS_BYTES + MAX_BYTES
_ACTIONS = ("open", "try", "give", "mend", "clear", "start", "resume")


def setup(message: Message) -> Setup:
    action, words = value(message, "action", str), value(message, "words", str, "")
    given = value(message, "choices", dict, {})
    if action not in _ACTIONS or not all(_may_choose(*choice) for choice in given.items()):
        raise Refused("unreadable")
    try:
        if len(words.encode()) > host_view.MAX_WORDS_BYTES:
            raise Refused("words_too_large")
    except UnicodeEncodeError:
        raise Refused("words_not_utf8") from None
    choices = {name: line(given, name) if type(choice) is str else choice for name, choice in given.items()}
    return Setup(action, choices, words, _upload(message) if "file" in message else None, line(message, "which"))


def _upload(message: Message) -> Upload:
    try:
        content = base64.b64decode(value(message, "content", str), validate=True)
    except ValueError:
        raise Refused("unreadable") from None
    if len(content) > host_view.MAX_WORDS_BYTES:
        raise Refused("words_too_large")
    return Upload(line(message, "file"), content)


def _may_choose(name: str, choice: object) -> bool:
    """No choice may name a path: a page can choose between the deck and the host's list, but cannot open a file."""
    if name == "words":
        return choice in ("", "own")
    if name == "language":
        return choice in list(host_view.languages())
    return name in host_view.CHOICES and type(choice) in (str, int, bool)
