"""The dialogue while someone reads real cards aloud, before there is a key."""

import unicodedata
from collections.abc import Collection, Sequence

from voice_game.dialogue.conversation import Language
from voice_game.dialogue.floor import Floor
from voice_game.dialogue.signals import Chime, Effect, NewGame
from voice_game.language.phrases import OPEN_ENDED, Heard, Intent, Moment, Phrase
from voice_game.language.script import Script
from voice_game.rules.moves import CARDS, MAX_CARD_LENGTH, SIDE
from voice_game.status import Tap
from voice_game.text import squash
from voice_game.words import lists

_ALWAYS = frozenset(
    {Intent.MEND, Intent.UNDO, Intent.REDO_ROW, Intent.BEGIN, Intent.NEW_GAME, Intent.REPEAT, Intent.HELP}
    | {Intent.PAUSE, Intent.WAKE}
)
# These wipe, replace or end something, so one that was not heard clearly is asked about.
_FINAL = frozenset({Intent.MEND, Intent.UNDO, Intent.REDO_ROW, Intent.BEGIN, Intent.NEW_GAME, Intent.PAUSE})
# Phrases of the game itself, which are no cards when they have several words.
_IN_PLAY = frozenset(Intent) - {*OPEN_ENDED, Intent.SPELL, Intent.CLUE_WORD}

# Words of a typed line that are looked at: more than a table holds, even if each card has two.
MOST = 3 * CARDS
# In words.
LONGEST_NAME = 3


class LayoutDialogue(Floor):
    def __init__(self, language: Language, long_names: Collection[str], cards: Sequence[str]) -> None:
        super().__init__()
        self.language, self.script = language, Script(language.pack)
        self.cards = [*cards, *[""] * CARDS][:CARDS]
        self._long_names = {name.lower() for name in long_names}
        # The places filled so far, latest last.
        self._filled = [card for card, name in enumerate(self.cards) if name]
        # What was not heard clearly, and waits for a yes.
        self._doubtful: Phrase | None = None

    def open(self, now: float) -> list[Effect]:
        self.now = now
        missing = self.cards.count("")
        name = "layout_begin" if missing == CARDS else "layout_missing" if missing else "layout_full"
        self.say(self.script.line(name, count=missing), self.script.line("paused") if self.paused else "")
        return self.effects()

    @property
    def moment(self) -> Moment:
        if self.paused:
            return Moment((), frozenset({Intent.WAKE}), asked=frozenset({Intent.WAKE}))
        answers = [Intent.YES, Intent.NO] if self._doubtful else [Intent.NO] * self.lecturing
        asked = frozenset([Intent.CARDS] * ("" in self.cards) + answers)
        return Moment((), _ALWAYS | asked, asked=asked)

    @property
    def hints(self) -> tuple[str, ...]:
        grammar, script = self.language.grammar, self.script
        if self.paused:
            return (grammar.example(Intent.WAKE),)
        mend = grammar.example(
            Intent.MEND, row=script.number(2), column=script.ordinal(3), word=script.part("sample_clue")
        )
        return (
            mend,
            grammar.example(Intent.UNDO),
            grammar.example(Intent.REDO_ROW if "" in self.cards else Intent.BEGIN),
        )

    def read(self, text: str) -> Heard:
        grammar, names, spaced = (
            self.language.grammar,
            lists.cells(text, self.language.pack),
            not set(text) & set(",;\t|"),
        )
        phrase = grammar.parse(text, Moment((), self.moment.fitting - {Intent.CARDS}), typed=True)
        if phrase or self.paused:
            return Heard(text, (phrase,) if phrase else (), sure=True)
        names = self._joined(" ".join(names).lower().split()[:MOST]) if spaced else names
        too_early = spaced and len(names) > 1 and grammar.parse(text, Moment((), _IN_PLAY))
        phrase = Phrase(Intent.HELP) if too_early else Phrase(Intent.CARDS, words=tuple(names), spelled=True)
        return Heard(text, (phrase,), sure=True)

    def talk(self, text: str = "") -> None:
        self._doubtful = None

    def understood(self, heard: Heard) -> None:
        phrase, doubtful, self._doubtful = heard.readings[0], self._doubtful, None
        if phrase.intent is Intent.YES and doubtful:
            phrase = doubtful
        if phrase.intent in _FINAL and not heard.sure:
            self._doubtful = phrase
            self.say(self.script.line("ask_command", phrase=self._wording(phrase)))
            return
        match phrase.intent:
            case Intent.PAUSE | Intent.WAKE:
                self.paused = phrase.intent is Intent.PAUSE
                self.say(self.script.line("paused" if self.paused else "awake"))
            case Intent.CARDS:
                self._add(list(phrase.words) if phrase.spelled else self._joined(list(phrase.words)))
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
                self.say(self.script.line("layout_redo", row=row + 1))
            case Intent.UNDO | Intent.REDO_ROW:
                self.say(self.script.line("nothing_to_undo"))
            case Intent.BEGIN | Intent.NEW_GAME:
                self._begin()
            case Intent.REPEAT:
                self.lecture(self.last_said)
            case Intent.HELP:
                self.say(self.script.line("help", hints=self.script.part("hint_separator").join(self.hints)))

    def tapped(self, tap: Tap) -> None:
        if tap.intent == Intent.MEND and tap.card is not None and tap.card in range(CARDS):
            self._fill(tap.card, lists.cells(tap.text, self.language.pack) or [""])
        elif tap.intent == Intent.BEGIN:
            self._begin()
        elif tap.intent in (Intent.PAUSE, Intent.WAKE):
            self.understood(Heard(readings=(Phrase(Intent(tap.intent)),), sure=True))

    def _fill(self, first: int, names: list[str]) -> None:
        """Cards that were typed on the grid go in from that place on, unless they would run off its end."""
        if first + len(names) > CARDS:
            self.say(self.script.line("layout_extra", card=_tidy(names[CARDS - first])[:MAX_CARD_LENGTH]))
            return
        for card, name in enumerate(names, first):
            self._mend(card, name, aloud=False)

    def _wording(self, phrase: Phrase) -> str:
        row, column = divmod(phrase.cards[0] if phrase.cards else 0, SIDE)
        slots = {"row": self.script.number(row + 1), "column": self.script.ordinal(column + 1), "word": phrase.word}
        return self.language.grammar.example(phrase.intent, **slots)

    def _joined(self, words: list[str]) -> list[str]:
        """Join "ice" and "cream", unless that would leave the row short."""
        room = SIDE - self.cards.index("") % SIDE if "" in self.cards else 0
        for size in range(LONGEST_NAME, 1, -1):
            for n in reversed(range(len(words) - size + 1)):
                name, short = " ".join(words[n : n + size]), len(words) - size + 1 < room <= len(words)
                if name in self._long_names and name.count(" ") == size - 1 and not short:
                    words[n : n + size] = [name]
        return words

    def _add(self, names: list[str]) -> None:
        lines = []
        for name in filter(None, map(_tidy, names)):
            card = self.cards.index("") if "" in self.cards else None
            if refusal := self._refusal(card, name):
                # The rest would land one place too early.
                lines.append(refusal)
                break
            assert card is not None
            self._put(card, name)
            if all(row := self.cards[card - card % SIDE :][:SIDE]):
                lines.append(self.script.line("layout_row", row=card // SIDE + 1, cards=self.script.listed(row)))
        if lines:
            self.lecture([*lines, *[self.script.line("layout_full")] * all(self.cards)])
        else:
            self.do(Chime("tick"))

    def _mend(self, card: int, text: str, aloud: bool = True) -> None:
        name, was_full = _tidy(text), all(self.cards)
        if refusal := self._refusal(card, name):
            self.say(refusal)
            return
        self._put(card, name)
        if aloud:
            mended = self.script.line("layout_mended", place=self.script.place(card), card=name)
            self.say(mended, self.script.line("layout_full") if all(self.cards) and not was_full else "")

    def _refusal(self, card: int | None, name: str) -> str:
        if len(name) > MAX_CARD_LENGTH:
            return self.script.line("layout_too_long", letters=MAX_CARD_LENGTH)
        if card is None:
            return self.script.line("layout_extra", card=name)
        twice = name and any(squash(name) == squash(other) for n, other in enumerate(self.cards) if n != card)
        return self.script.line("layout_twice", card=name) if twice else ""

    def _put(self, card: int, name: str) -> None:
        self.cards[card] = name
        self._filled = [other for other in self._filled if other != card] + [card] * bool(name)

    def _begin(self) -> None:
        if all(self.cards):
            self.do(NewGame(tuple(self.cards)))
        else:
            self.say(self.script.line("layout_missing", count=self.cards.count("")))


def _tidy(text: str) -> str:
    printable = "".join(letter if letter.isprintable() else " " for letter in unicodedata.normalize("NFC", text))
    name = " ".join(printable.lower().split()).strip(". ")
    return name if squash(name) else ""
