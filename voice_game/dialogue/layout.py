"""The dialogue while someone reads real cards aloud, before there is a key."""

from collections.abc import Collection

from voice_game.dialogue.conversation import Language
from voice_game.dialogue.floor import Floor
from voice_game.dialogue.signals import Chime, Effect, NewGame
from voice_game.language.grammar import words_of
from voice_game.language.phrases import Heard, Intent, Moment, Phrase
from voice_game.language.script import Script
from voice_game.rules.moves import CARDS, MAX_CARD_LENGTH, SIDE
from voice_game.status import Tap
from voice_game.text import squash

_ALWAYS = frozenset({Intent.MEND, Intent.UNDO, Intent.REDO_ROW, Intent.BEGIN, Intent.REPEAT, Intent.HELP})


class LayoutDialogue(Floor):
    def __init__(self, language: Language, two_word_cards: Collection[str]) -> None:
        super().__init__()
        self.language, self.script = language, Script(language.pack)
        self.cards = [""] * CARDS
        self._pairs = {name.lower() for name in two_word_cards}
        # The places filled so far, latest last.
        self._filled: list[int] = []

    def open(self, now: float) -> list[Effect]:
        self.now = now
        self.say(self.script.line("layout_begin"))
        return self.effects()

    @property
    def moment(self) -> Moment:
        return Moment((), _ALWAYS | ({Intent.CARDS} if "" in self.cards else set()), asked=frozenset({Intent.CARDS}))

    @property
    def hints(self) -> tuple[str, ...]:
        grammar, script = self.language.grammar, self.script
        mend = grammar.example(
            Intent.MEND, row=script.number(2), column=script.ordinal(3), word=script.part("sample_clue")
        )
        return (
            mend,
            grammar.example(Intent.UNDO),
            grammar.example(Intent.REDO_ROW if "" in self.cards else Intent.BEGIN),
        )

    def read(self, text: str) -> Heard:
        phrase = self.language.grammar.parse(text, Moment((), _ALWAYS), typed=True)
        if phrase is None:
            separated = any(mark in text for mark in ",;\t")
            names = text.replace(";", ",").replace("\t", ",").split(",") if separated else self._paired(words_of(text))
            phrase = Phrase(Intent.CARDS, words=tuple(names), spelled=True)
        return Heard(text, (phrase,), sure=True)

    def understood(self, heard: Heard) -> None:
        phrase = heard.readings[0]
        match phrase.intent:
            case Intent.CARDS:
                self._add(list(phrase.words) if phrase.spelled else self._paired(list(phrase.words)))
            case Intent.MEND:
                self._mend(phrase.cards[0], phrase.word)
            case Intent.UNDO if self._filled:
                card = self._filled.pop()
                self.say(self.script.line("layout_removed", card=self.cards[card]))
                self.cards[card] = ""
            case Intent.REDO_ROW if phrase.cards or self._filled:
                row = (phrase.cards or self._filled)[-1] // SIDE
                self.cards[row * SIDE : (row + 1) * SIDE] = [""] * SIDE
                self._filled = [card for card in self._filled if self.cards[card]]
                self.say(self.script.line("layout_redo", row=self.script.number(row + 1)))
            case Intent.BEGIN:
                self._begin()
            case Intent.REPEAT:
                self.lecture(self.last_said)
            case Intent.HELP:
                self.say(self.script.line("help", hints=self.script.listed(self.hints)))

    def tapped(self, tap: Tap) -> None:
        if tap.intent == Intent.MEND and tap.card is not None and tap.card in range(CARDS):
            self._mend(tap.card, tap.text, aloud=False)
        elif tap.intent == Intent.BEGIN:
            self._begin()

    def _paired(self, words: list[str]) -> list[str]:
        """Join "ice" and "cream", unless that would leave the row short."""
        room = SIDE - self.cards.index("") % SIDE if "" in self.cards else 0
        for n in reversed(range(len(words) - 1)):
            if len(words) != room and (pair := " ".join(words[n : n + 2])) in self._pairs:
                words[n : n + 2] = [pair]
        return words

    def _add(self, names: list[str]) -> None:
        lines = []
        for name in filter(None, map(_tidy, names)):
            if "" not in self.cards:
                break
            card = self.cards.index("")
            if not self._put(card, name):
                # The rest would land one place too early.
                lines.append(self.script.line("layout_twice", card=name))
                break
            row = self.cards[card - card % SIDE :][:SIDE]
            if all(row):
                number = self.script.number(card // SIDE + 1)
                lines.append(self.script.line("layout_row", row=number, cards=self.script.listed(row)))
        if lines:
            self.say(*lines, self.script.line("layout_full") if all(self.cards) else "")
        else:
            self.do(Chime("tick"))

    def _mend(self, card: int, text: str, aloud: bool = True) -> None:
        name = _tidy(text)
        if not self._put(card, name):
            self.say(self.script.line("layout_twice", card=name))
        elif aloud:
            self.say(self.script.line("layout_mended", place=self.script.place(card), card=name))

    def _put(self, card: int, name: str) -> bool:
        if name and any(squash(name) == squash(other) for n, other in enumerate(self.cards) if n != card):
            return False
        self.cards[card] = name
        self._filled = [other for other in self._filled if other != card] + [card] * bool(name)
        return True

    def _begin(self) -> None:
        if all(self.cards):
            self.do(NewGame(tuple(self.cards)))
        else:
            self.say(self.script.line("layout_missing", count=self.cards.count("")))


def _tidy(text: str) -> str:
    name = " ".join(words_of(text))[:MAX_CARD_LENGTH].strip()
    return name if squash(name) else ""
