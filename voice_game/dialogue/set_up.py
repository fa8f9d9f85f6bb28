"""The stage at which the set-up screen shows: it captions the microphone check, and can ask to skip the screen."""

from voice_game.dialogue.dialogue import Dialogue, Stage
from voice_game.dialogue.signals import LeaveSetUp
from voice_game.language.commands import Intent, When
from voice_game.language.phrases import Heard, Phrase


def _read(d: Dialogue, text: str) -> Heard:
    phrase = d.language.grammar.parse(text, d.expected, typed=True) if text.strip() else Phrase(Intent.BEGIN)
    return Heard(text, (phrase,) if phrase else (), sure=True)


def _understood(d: Dialogue, heard: Heard) -> Dialogue:
    if heard.phrase.number is not None:
        return d.with_speech(heard=d.script.listed([heard.phrase.word, d.script.number(heard.phrase.number)]))
    # An empty line goes on with the last game.
    return d.do(LeaveSetUp(resume=not heard.text)) if heard.sure else d


# The screen sends its choices to the host, and has no taps.
SET_UP = Stage("setup", lambda d: When.SET_UP, _read, _understood, lambda d, tap: d)
