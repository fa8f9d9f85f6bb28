"""Asking whether the spymasters are the same. The question stays open until it is answered, and a yes shows the key."""

from voice_game.dialogue.conversation import Conversation, Topic
from voice_game.dialogue.signals import SameSpymasters
from voice_game.language.phrases import Heard, Intent


def ask(c: Conversation) -> None:
    c.close()
    c.ask(Topic.SPYMASTERS, c.line("ask_spymasters"))
    c.talked_since_question = False


def awaited(c: Conversation) -> bool:
    """Whether a plain yes or no could be about the spymasters."""
    other_question = c.matter.topic is not Topic.SPYMASTERS if c.matter else c.awaits
    return c.spymasters_in_doubt and not other_question


def same(c: Conversation, heard: Heard) -> None:
    """A yes that could have been meant for something else brings the question again."""
    plain = heard.readings[0].intent is Intent.YES
    stray = plain and (c.last_topic is not Topic.SPYMASTERS or (c.talked_since_question and not heard.typed))
    if not c.spymasters_in_doubt:
        c.say(c.line("spymasters_settled"))
    elif not heard.for_table:
        c.say(c.line("spymasters_by_table"))
    elif stray or not heard.sure:
        ask(c)
    else:
        _settle(c, True)


def changed(c: Conversation, heard: Heard) -> None:
    if c.spymasters_in_doubt:
        _settle(c, False)
    else:
        c.say(c.line("spymasters_settled"))


def _settle(c: Conversation, same: bool) -> None:
    c.close()
    c.spymasters_in_doubt = False
    c.do(SameSpymasters(same))
    c.say(c.line("spymasters_same" if same else "spymasters_changed"))
