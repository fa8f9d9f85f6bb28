"""Asking whether the spymasters are the same. The question stays open until it is answered, and a yes shows the key."""

from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.signals import SameSpymasters
from voice_game.dialogue.state import Question, SpymastersAsked
from voice_game.game.seats import MICROPHONE
from voice_game.language.commands import Intent
from voice_game.language.phrases import Heard, Phrase

_SAME = Phrase(Intent.SAME_SPYMASTERS)


def ask(d: Dialogue) -> Dialogue:
    if not d.spymasters_in_doubt:
        return d
    return d.close().ask(Question(_SAME, d.line("ask_spymasters"))).remember(spymasters=SpymastersAsked.JUST_NOW)


def awaited(d: Dialogue) -> bool:
    """Whether a plain yes or no could be about the spymasters."""
    return d.spymasters_in_doubt and (d.timed.phrase == _SAME if d.timed else d.pending is None)


def after_talk(d: Dialogue) -> Dialogue:
    return d.remember(spymasters=SpymastersAsked.BEFORE_TALK) if d.state.spymasters is SpymastersAsked.JUST_NOW else d


def same(d: Dialogue, heard: Heard) -> Dialogue:
    """A yes that could have been meant for something else brings the question again."""
    near = [SpymastersAsked.JUST_NOW, *[SpymastersAsked.BEFORE_TALK] * (heard.source != MICROPHONE)]
    if d.spymasters_in_doubt and not heard.source.for_table:
        return d.say(d.line("spymasters_by_table"))
    # A second yes to the question before may have been typed before this one was asked.
    answers_it = d.state.spymasters in near and heard.ends >= d.speech.said_at
    if d.spymasters_in_doubt and not (heard.sure and (heard.intent is not Intent.YES or answers_it)):
        return ask(d)
    return _settle(d, True, "spymasters_same")


def changed(d: Dialogue, heard: Heard) -> Dialogue:
    return _settle(d, False, "spymasters_changed")


def _settle(d: Dialogue, same: bool, line: str) -> Dialogue:
    if not d.spymasters_in_doubt:
        return d.say(d.line("spymasters_settled"))
    return d.close().do(SameSpymasters(same)).say(d.line(line))
