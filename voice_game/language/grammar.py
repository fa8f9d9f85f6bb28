"""A pack's phrases.toml: it gives the parser, the recognisers' candidates and the help text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import lru_cache

from rapidfuzz import process
from rapidfuzz.distance import OSA

from voice_game.game.moves import MAX_CARD_LENGTH, SIDE, UNLIMITED, Number
from voice_game.language.commands import Intent
from voice_game.language.pack import Pack
from voice_game.language.phrases import Expected, Phrase
from voice_game.language.templates import Pattern, patterns
from voice_game.text import fold, loose_squash, squash, words_of

# No phrase is longer, even spelled out.
MAX_WORDS = 40
MAX_WORDS_IN_A_NAME = 5
SHORTEST_TYPO = 4
# One slip in five letters of a letter's name.
TYPO_LIKENESS = 0.8
_LABEL = re.compile(r"([a-e]) ?([1-5])")


class Grammar:
    def __init__(self, pack: Pack) -> None:
        data = pack.read("phrases")
        self.before: list[str] = data["before"]
        self.after: list[str] = data["after"]
        self.numbers: dict[Number, list[str]] = {_number(n): names for n, names in data["numbers"].items()}
        # The names of a row or a column.
        self.places = {int(n): [*self.numbers[int(n)], *names] for n, names in data["ordinals"].items()}
        templates = data.get("optional_intents", {}) | data["intents"]
        self.patterns: dict[Intent, list[Pattern]] = {
            intent: [p for template in templates.get(intent, ()) for p in patterns(template, data["rules"])]
            for intent in Intent
        }
        # Help says "touch a card", so that must be understood too.
        sample = pack.read("announcements")["lines"]["sample_card"]
        for whole, vague in ((Intent.TOUCH, Intent.TOUCH_WHAT), (Intent.COVER, Intent.COVER_WHAT)):
            self.patterns[vague].append(tuple(self.example(whole, card=sample).split()))
        # Each letter, and its first name.
        self.alphabet = [name for letter, names in data["letters"].items() for name in [letter, *names[:1]]]
        self._articles, self._plurals = ["", *data["articles"]], data["plurals"]
        self._doubts = tuple(f" {fold(doubt)}" for doubt in data["doubts"])
        self._hedges = self._doubts + tuple(f" {fold(hedge)}" for hedge in data["hedges"])
        self._challenges: dict[str, list[str]] = data["challenges"]
        self._context: str = data["context"]
        self._clue_context: str = data.get("clue_context", "")
        self._invented = {"", *map(fold, data["invented"])}
        self.small_words = set(data["small_words"].split())
        self._cards_too = set(data["small_cards"].split())
        self._stock = {int(n): set(words.split()) for n, words in data["stock"].items()}
        self._letters = {squash(name): letter for letter, names in data["letters"].items() for name in [letter, *names]}
        self._own_letters = {squash(letter) for letter in data["letters"] if squash(letter) != loose_squash(letter)}
        self._numbers = {squash(name): number for number, names in self.numbers.items() for name in names}
        self._places = {squash(name): place - 1 for place, names in self.places.items() for name in names}
        self._names = lru_cache(4)(self._card_names)
        self._folded = {intent: list(map(_folded, _literal_first(each))) for intent, each in self.patterns.items()}

    @property
    def commands(self) -> set[str]:
        """The phrases that a card must not be named after."""
        fixed = [p for listed in self.patterns.values() for p in listed if "{" not in "".join(p)]
        return {fold(" ".join(pattern)) for pattern in fixed} | {fold(names[0]) for names in self.numbers.values()}

    def example(self, intent: Intent, **slots: str) -> str:
        return " ".join(self.patterns[intent][0]).format(**slots)

    def spellings(self, card: str) -> list[str]:
        """The ways to name a card, the plain one first."""
        name = " ".join(words_of(card))
        forms = [name, *(name.removesuffix(end) + plural for end, plural in self._plurals if name.endswith(end))]
        return [article + form for form in forms for article in self._articles]

    def hedged(self, talk: str) -> bool:
        return f" {fold(talk)}".endswith(self._hedges)

    def doubts(self, talk: str) -> bool:
        return any(f"{doubt} " in f" {fold(talk)} " for doubt in self._doubts)

    def context(self, expected: Expected) -> str:
        """What Whisper is told came before."""
        if expected.fitting & {Intent.TOUCH, Intent.COVER}:
            return self._context.format(cards=", ".join(expected.cards).lower())
        return self._clue_context if Intent.CLUE in expected.fitting else ""

    def challenges(self, intent: Intent, card: str) -> list[str]:
        return [template.format(card=card.lower()) for template in self._challenges[intent]]

    def stock(self, talk: str) -> bool:
        """Whether this is small talk that ends like a clue: "me too"."""
        *start, last = words_of(talk) or [""]
        return (
            bool(start)
            and squash(last) in self._numbers
            and all(self.everyday(word, self._numbers[squash(last)]) for word in start)
        )

    def invented(self, transcript: str) -> bool:
        """Whether this is what the models write when they hear no speech."""
        return transcript[:1] in "[(*♪" or fold(transcript) in self._invented

    def starts_with_no(self, talk: str) -> bool:
        return f"{fold(talk)} ".startswith(tuple(f"{fold(' '.join(no))} " for no in self.patterns[Intent.NO]))

    def filler(self, text: str) -> bool:
        return set(fold(text).split()) <= set(fold(" ".join(self.before)).split())

    def may_be_card(self, word: str) -> bool:
        numbers = {name for names in self.numbers.values() for name in names[:2]}
        return word in self._cards_too or not (self.everyday(word) or word in numbers)

    def everyday(self, word: str, number: Number | None = None) -> bool:
        """Whether this, unmarked, is far likelier to be talk than a clue."""
        stock = self._stock.get(number, ()) if isinstance(number, int) else ()
        return word in stock or word in self.small_words or ("'" in word and word.split("'")[-1] in self.small_words)

    def parse(self, text: str, expected: Expected, typed: bool = False) -> Phrase | None:
        """Return what the whole of `text` means. Typed text may name a card by its label, as in B3."""
        words = words_of(text[:1000])
        if len(words) > MAX_WORDS or len(text) > 1000:
            return None
        for intents in (expected.fitting, expected.misplaced):
            for core in self._cores(words):
                for intent in (intent for intent in Intent if intent in intents):
                    reader = _Reader(self, core, self._names(expected.cards), typed)
                    for pattern in self._folded[intent]:
                        for phrase in reader.match(pattern, 0, Phrase(intent)):
                            if self._plausible(phrase):
                                return replace(phrase, spelled=True) if typed and phrase.words else phrase
        return None

    def fill(self, pattern: Pattern, intent: Intent, text: str, cards: tuple[str, ...]) -> Phrase | None:
        """What `text` means, if it is that pattern with its slots filled."""
        reader = _Reader(self, words_of(text), self._names(cards), typed=False)
        return next(reader.match(_folded(pattern), 0, Phrase(intent)), None)

    def cards_in(self, words: Sequence[str], cards: tuple[str, ...]) -> dict[int, int]:
        """For each word that is part of a card's name, that card. An article beside it is no part of it."""
        names = self._names(cards)
        found: dict[int, int] = {}
        for size in range(1, MAX_WORDS_IN_A_NAME + 1):
            for at in range(len(words) - size + 1):
                name, span = words[at : at + size], range(at, at + size)
                card = names.get(self._loose(squash("".join(name)))) if all(map(squash, name)) else None
                if card is not None and card not in map(found.get, span):
                    found |= dict.fromkeys(span, card)
        return dict(sorted(found.items()))

    def card_with_one_slip(self, words: Sequence[str], cards: tuple[str, ...]) -> int | None:
        """The card that one of these words would be, but for a typing slip."""
        names = self._names(cards)
        long = (squash(word) for word in words if len(word) >= SHORTEST_TYPO)
        near = (process.extract(word, names.keys(), scorer=OSA.distance, score_cutoff=1) for word in long)
        found = {names[name] for matches in near for name, _, _ in matches}
        return found.pop() if len(found) == 1 else None

    def number(self, word: str) -> Number | None:
        return self._numbers.get(squash(word))

    def written_number(self, word: str) -> bool:
        """Whether it is a number, and not a word that only sounds like one."""
        number = self.number(word)
        return number == UNLIMITED or (number is not None and fold(word) in map(fold, self.numbers[number][:2]))

    def without_article(self, word: str) -> str:
        """Drop an article that is written on to it."""
        return next(
            (word.removeprefix(each) for each in self._articles if each.endswith("'") and word.startswith(each)), word
        )

    def _plausible(self, phrase: Phrase) -> bool:
        """Whether an unmarked clue or a list of cards is more than small talk."""
        if phrase.intent is Intent.CARDS:
            return all(map(self.may_be_card, phrase.words))
        if phrase.intent is not Intent.CLUE:
            return True
        words = phrase.word.split()
        if len(words) == 1:
            return not self.everyday(words[0], phrase.number)
        return len(words) <= 3 and not self.everyday(words[0]) and not self.everyday(words[-1], phrase.number)

    def _cores(self, words: list[str]) -> list[list[str]]:
        """The words without their fillers and then with them, since "well" may be a card."""
        cores = [words]
        for fillers, sign in ((self.before, 1), (self.before, 1), (self.after, -1)):
            for filler in fillers:
                size, core = len(filler.split()), cores[0]
                edge, rest = (core[:size], core[size:]) if sign > 0 else (core[-size:], core[:-size])
                if rest and squash("".join(edge)) == squash(filler):
                    cores.insert(0, rest)
                    break
        return cores

    def _card_names(self, cards: tuple[str, ...]) -> dict[str, int]:
        names = {squash(name): card for card, word in enumerate(cards) for name in self.spellings(word)}
        loose = {(self._loose(name), card) for name, card in names.items()}
        counts = Counter(name for name, _ in loose)
        unshared = {name: card for name, card in loose if counts[name] == 1}
        return unshared | names | {squash(word): card for card, word in enumerate(cards)}

    def _loose(self, name: str) -> str:
        """The ñ of piñata is an n, unless the pack lists it as a letter."""
        return name if name.isascii() or self._own_letters.intersection(name) else loose_squash(name)


class _Reader:
    """Matches one list of words against patterns."""

    def __init__(self, grammar: Grammar, words: Sequence[str], cards: dict[str, int], typed: bool) -> None:
        self.grammar, self.words, self.cards, self.typed = grammar, words, cards, typed
        self.plain = [squash(word) for word in words]

    def match(self, pattern: Pattern, at: int, phrase: Phrase, place: tuple[int, int] = (-1, -1)) -> Iterator[Phrase]:
        if not pattern:
            if at == len(self.words):
                row, column = place
                yield replace(phrase, cards=(row * SIDE + max(column, 0),)) if row >= 0 else phrase
            return
        item, rest = pattern[0], pattern[1:]
        for end in range(at + 1, len(self.words) + 1):
            name = "".join(self.plain[at:end])
            if item == "{letters}":
                if word := self._spelled(at, end):
                    yield from self.match(rest, end, replace(phrase, words=(word,), spelled=True), place)
            elif end - at > MAX_WORDS_IN_A_NAME:
                return
            elif item == name:
                yield from self.match(rest, end, phrase, place)
            elif item == "{card}" and (card := self._card(name)) is not None:
                yield from self.match(rest, end, replace(phrase, cards=(*phrase.cards, card)), place)
            elif item == "{number}" and name in self.grammar._numbers:
                yield from self.match(rest, end, replace(phrase, number=self.grammar._numbers[name]), place)
            elif item in ("{row}", "{column}") and (n := self.grammar._places.get(name)) is not None:
                yield from self.match(rest, end, phrase, (n, place[1]) if item == "{row}" else (place[0], n))
            elif item == "{word}" and len(word := " ".join(self.words[at:end])) <= MAX_CARD_LENGTH:
                if phrase.intent is Intent.CARDS and end > at + 1:
                    return
                yield from self.match(rest, end, replace(phrase, words=(*phrase.words, word)), place)
            elif item[0] != "{" and not item.startswith(name):
                return

    def _card(self, name: str) -> int | None:
        if name not in self.cards:
            name = self.grammar._loose(name)
        if name in self.cards or not self.typed:
            return self.cards.get(name)
        label = _LABEL.fullmatch(name)
        return (ord(label[1]) - ord("a")) * SIDE + int(label[2]) - 1 if label else None

    def _spelled(self, at: int, end: int) -> str:
        names = fold(" ".join(self.words[at:end])).split()
        if any("'" in word for word in self.words[at:end] if squash(word) not in self.grammar._letters):
            return ""
        letters = ""
        while names:
            size = 2 if len(names) > 1 and names[0] + names[1] in self.grammar._letters else 1
            size = 1 if size == 2 and len(names[0] + names[1]) == 2 else size
            name, names = "".join(names[:size]), names[size:]
            found = process.extractOne(
                name, list(self.grammar._letters), scorer=OSA.normalized_similarity, score_cutoff=TYPO_LIKENESS
            )
            if not found:
                return ""
            letters += self.grammar._letters[found[0]]
        # Two letters would swallow "you are", and "hotel, two" is a clue.
        return letters if len(letters) > 2 else ""


def _folded(pattern: Pattern) -> Pattern:
    return tuple(item if item[0] == "{" else squash(item) for item in pattern)


def _literal_first(listed: list[Pattern]) -> list[Pattern]:
    """A slot would swallow the "for" of "ocean for two"."""
    return sorted(listed, key=lambda pattern: -sum(item[0] != "{" for item in pattern))


def _number(name: str) -> Number:
    return UNLIMITED if name == UNLIMITED else int(name)
