"""The grammar, the cards and the lexicon as one network's tokens, ready to search."""

from collections.abc import Sequence
from functools import cache, lru_cache

from voice_game.language.commands import Intent
from voice_game.language.grammar import Grammar
from voice_game.language.templates import Pattern
from voice_game.recognition.onnx.lexicon import Lexicon
from voice_game.recognition.onnx.networks import Network
from voice_game.recognition.onnx.search import Junction, Vocabulary

# Keeps the beam on plain phrases unless the audio insists.
EXTRA_WORD = -3.0
ARTICLE = -1.5


class PhraseGraphs:
    def __init__(self, network: Network, grammar: Grammar, lexicon: Lexicon, several_words: Sequence[str]) -> None:
        self.network, self._grammar = network, grammar
        self._words = lru_cache(2048)(self._vocabulary)
        numbers = self._words(tuple(name for names in grammar.numbers.values() for name in names))
        places = self._words(tuple(name for names in grammar.places.values() for name in names))
        self._slots = {
            "{word}": lexicon.vocabularies(network, several_words),
            "{number}": [numbers],
            "{row}": [places],
            "{column}": [places],
        }
        self._same = {name: tuple(names) for names in grammar.numbers.values() for name in names[:2]}
        self._card_words = cache(lambda: lexicon.card_vocabulary(network))
        self.phrases = lru_cache(32)(self._phrases)

    def pattern(self, pattern: Sequence[str], cards: tuple[str, ...] = ()) -> Junction:
        """These words and slots with any case and punctuation, and numbers written any way."""
        junction, slots = Junction(final=True), self._slots_with(cards)
        for item in reversed(pattern):
            ways = slots.get(item) or [self._words(self._same.get(item, (item,)))]
            junction = Junction([(words, junction) for words in ways])
        return junction

    def small_talk(self) -> Junction:
        """Two small words and a number. It sounds like a clue, and a transcript often misses it."""
        small = self._words(tuple(sorted(self._grammar.small_words)))
        number = Junction([(words, Junction(final=True)) for words in self._slots["{number}"]])
        return Junction([(small, Junction([(small, number)]))])

    def _spelling(self, then: Junction) -> Junction:
        letters, enough = self._words(tuple(self._grammar.alphabet)), Junction(list(then.ways), then.final)
        enough.ways.append((letters, enough))
        return Junction([(letters, enough)])

    def _vocabulary(self, words: tuple[str, ...], prior: float = 0.0) -> Vocabulary:
        return Vocabulary.of(self.network, dict.fromkeys(words, prior))

    def _slots_with(self, cards: tuple[str, ...]) -> dict[str, list[Vocabulary]]:
        names = {
            name: 0.0 if n == 0 else ARTICLE if name.endswith(spellings[0]) else EXTRA_WORD
            for spellings in map(self._grammar.spellings, cards)
            for n, name in enumerate(spellings)
        }
        return self._slots | ({"{card}": [Vocabulary.of(self.network, names)]} if names else {})

    def _phrases(self, intents: frozenset[Intent], cards: tuple[str, ...]) -> Junction:
        slots = self._slots_with(cards)
        if intents & {Intent.CARDS, Intent.MEND}:
            slots["{word}"] = [self._card_words()]
        patterns = {p for intent in intents for p in self._grammar.patterns[intent]}
        if intents != {Intent.SPELL}:
            # Any sound can be read as letters, so unless they were asked for they need a word before them.
            patterns = {pattern for pattern in patterns if pattern[0] != "{letters}"}
        after = (
            [(self._words(tuple(self._grammar.after), EXTRA_WORD), Junction(final=True))] if self._grammar.after else []
        )

        @lru_cache(None)
        def junction(rests: frozenset[Pattern]) -> Junction:
            onward: dict[str, set[Pattern]] = {}
            for rest in sorted(rests - {()}):
                onward.setdefault(rest[0], set()).add(rest[1:])
            literals: dict[Junction, list[str]] = {}
            ways = list(after) if () in rests else []
            for item, tails in onward.items():
                if item in slots:
                    ways += [(words, junction(frozenset(tails))) for words in slots[item]]
                elif item == "{letters}":
                    ways += self._spelling(junction(frozenset(tails))).ways
                elif item[0] != "{":
                    literals.setdefault(junction(frozenset(tails)), []).append(item)
            return Junction(ways + [(self._words(tuple(words)), to) for to, words in literals.items()], () in rests)

        start = junction(frozenset(patterns))
        for _ in range(2 if self._grammar.before else 0):
            fillers = self._words(tuple(self._grammar.before), EXTRA_WORD)
            start = Junction([*junction(frozenset(patterns)).ways, (fillers, start)])
        return start
