"""The dialogue while the set-up screen shows: it captions what it hears, and can skip the screen."""

from voice_game.dialogue.conversation import Language
from voice_game.dialogue.floor import Floor
from voice_game.dialogue.signals import NewGame
from voice_game.language.phrases import Heard, Intent, Moment, Phrase
from voice_game.status import Tap


class SetupDialogue(Floor):
    def __init__(self, language: Language) -> None:
        super().__init__()
        self._grammar = language.grammar

    @property
    def moment(self) -> Moment:
        return Moment((), frozenset({Intent.BEGIN, Intent.NEW_GAME}))

    @property
    def hints(self) -> tuple[str, ...]:
        return (self._grammar.example(Intent.BEGIN),)

    def read(self, text: str) -> Heard:
        phrase = self._grammar.parse(text, self.moment, typed=True) if text.strip() else Phrase(Intent.BEGIN)
        return Heard(text, (phrase,) if phrase else (), sure=True)

    def understood(self, heard: Heard) -> None:
        if heard.sure:
            self.do(NewGame())

    def tapped(self, tap: Tap) -> None:
        """The set-up screen sends its choices to the host, and has no moves."""
