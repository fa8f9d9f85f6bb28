"""The recogniser for Vosk: an unrestricted decode, and one guided by the grammar."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from pathlib import Path

from voice_game.audio.samples import Samples
from voice_game.errors import UserError
from voice_game.language.commands import Intent
from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack
from voice_game.language.phrases import Expected
from voice_game.recognition.evidence import Hurry, Transcripts
from voice_game.recognition.vosk.library import Decoder, Model
from voice_game.text import squash


class VoskRecogniser:
    def __init__(self, folder: Path, pack: Pack, grammar: Grammar) -> None:
        self._model, self._grammar = Model(folder), grammar
        for intent in (Intent.YES, Intent.NO):
            if not any(self._model.written(" ".join(pattern)) for pattern in grammar.patterns[intent]):
                raise UserError(
                    f'The Vosk model in {folder} does not know "{grammar.example(intent)}", so it is not for '
                    f"{pack.name}. Name another with --models, or choose its language with --language."
                )
        self._free = self._model.free()
        self._guide = lru_cache(8)(self._guided)
        self.allow(())

    def allow(self, several_words: Sequence[str]) -> None:
        self._several = {squash(name) for name in several_words}

    def unknown(self, cards: Sequence[str]) -> list[str]:
        return [card for card in cards if not self._model.written(self._grammar.spellings(card)[0])]

    def same_speaker(self, first: Samples, second: Samples) -> float:
        return 1.0

    def remark_score(self, text: str) -> float:
        return 0.0

    def evidence(self, audio: Samples, expected: Expected, hurry: Hurry) -> Iterator[Transcripts]:
        # The guided decode alone would tick at talk, and both would only hold up the real answer.
        if not hurry:
            yield (first := Transcripts(self._free.decode(audio), [], self.unknown(expected.cards), self._several))
            if guide := self._guide(expected.intents, expected.cards):
                yield first._replace(guided=guide.decode(audio))

    def _guided(self, intents: frozenset[Intent], cards: tuple[str, ...]) -> Decoder | None:
        return self._model.guided(self._sentences(intents, cards))

    def _sentences(self, intents: frozenset[Intent], cards: tuple[str, ...]) -> Iterator[str]:
        """Vosk learns only which word follows which, so each value need stand in each slot just once."""
        grammar = self._grammar

        def known(names: Iterator[str]) -> list[str]:
            return list(filter(None, map(self._model.written, names)))

        places = known(name for names in grammar.places.values() for name in names)
        slots = {
            "{card}": known(name for card in cards for name in grammar.spellings(card)),
            "{number}": known(name for names in grammar.numbers.values() for name in names),
            "{row}": places,
            "{column}": places,
        }
        for pattern in (pattern for intent in intents for pattern in grammar.patterns[intent]):
            choices = [slots.get(item, []) if item[0] == "{" else [item] for item in pattern]
            for n in range(max(map(len, choices)) if all(choices) else 0):
                yield " ".join(values[n % len(values)] for values in choices)
        yield from (*grammar.before, *grammar.after)
        # So that a "don't" has somewhere to go.
        yield from (challenge for card in cards for challenge in grammar.challenges(Intent.TOUCH, card))
