"""The dialogue while the set-up screen shows: it captions what it hears, and can ask to skip the screen."""

from typing import Literal

from voice_game.dialogue.conversation import Language
from voice_game.dialogue.floor import Floor
from voice_game.language.phrases import Heard, Intent, Moment, Phrase
from voice_game.language.script import Script
from voice_game.status import Tap


class SetupDialogue(Floor):
    def __init__(self, language: Language) -> None:
        super().__init__()
        self._grammar, self._script = language.grammar, Script(language.pack)
        # The button of the screen that was asked for, until the host has pressed it. An empty line is "resume".
        self.asked: Literal["start", "resume"] | None = None
        # Set by the host while a game waits for the models.
        self.starting = False

    @property
    def moment(self) -> Moment:
        """The microphone check asks for a clue, which must be heard as well as it would be in a game."""
        return Moment((), frozenset({Intent.BEGIN, Intent.NEW_GAME, Intent.CLUE}))

    @property
    def hints(self) -> tuple[str, ...]:
        return (self._grammar.example(Intent.BEGIN),)

    def takes(self, text: str) -> bool:
        """Lines typed ahead are for the game."""
        return not (self.asked or self.starting)

    def read(self, text: str) -> Heard:
        phrase = self._grammar.parse(text, self.moment, typed=True) if text.strip() else Phrase(Intent.BEGIN)
        return Heard(text, (phrase,) if phrase else (), sure=True)

    def understood(self, heard: Heard) -> None:
        if (phrase := heard.readings[0]).intent is Intent.CLUE and phrase.number is not None:
            self.caption = self._script.listed([phrase.word, self._script.number(phrase.number)])
        elif heard.sure and not self.starting:
            self.asked = "start" if heard.text else "resume"

    def tapped(self, tap: Tap) -> None:
        """The set-up screen sends its choices to the host, and has no moves."""
