"""Beam search through the phrases that fit, token by token, beside an unrestricted transcript."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from voice_game.audio.samples import Samples
from voice_game.recognition.onnx.networks import Listening, Network, Tokens

# A hypothesis this far (in nats) behind the best finished one in its beam cannot matter.
HOPELESS = 10.0
# Nor can one this far behind the unrestricted transcript. Whisper is right more often, and dearer to ask.
TALK, TALK_FOR_WHISPER = 17.0, 12.0
VARIANTS = 2
# In tokens. Spelling could otherwise go on for ever.
LONGEST = 64
MARKS = (",", ".", "?", "!", "...")
_UNMARKED = str.maketrans("", "", "".join(MARKS))
_NONE = -1


class Branches(NamedTuple):
    tokens: NDArray[np.int32]
    # The best prior below each token, so that a likely word is not dropped half-spelled.
    hopes: Samples
    bounds: NDArray[np.intp]
    # The prior of the word that ends here, if one does.
    ending: float | None


class Vocabulary:
    """Words as sorted rows of tokens: a trie whose nodes are ranges of rows."""

    def __init__(self, rows: NDArray[np.int32], priors: Samples) -> None:
        self.rows, self.priors = rows, priors
        self._first: Branches | None = None

    @classmethod
    def of(cls, network: Network, priors: dict[str, float]) -> "Vocabulary":
        """Each word in lower case, as given, and with capitals."""
        cased = {
            form: prior
            for word, prior in priors.items()
            for form in (word.lower(), word, word[:1].upper() + word[1:], word.title() if " " in word else word)
        }
        spelled = network.tokens(list(cased))
        rows = np.full((len(spelled), max(map(len, spelled)) + 1), _NONE, np.int32)
        for row, tokens in zip(rows, spelled, strict=True):
            row[: len(tokens)] = tokens
        order = np.lexsort(rows.T[::-1])
        return cls(rows[order], np.array(list(cased.values()), np.float32)[order])

    def branches(self, low: int, high: int, depth: int) -> Branches:
        if depth == 0 and self._first:
            return self._first
        column = self.rows[low:high, depth]
        starts = np.flatnonzero(np.concatenate([[True], column[1:] != column[:-1]]))
        hopes = np.maximum.reduceat(self.priors[low:high], starts)
        ends = int(column[0] == _NONE)
        bounds = np.append(starts, high - low)[ends:] + low
        found = Branches(column[starts[ends:]], hopes[ends:], bounds, float(hopes[0]) if ends else None)
        if depth == 0:
            self._first = found
        return found


@dataclass(eq=False)
class Junction:
    """A point between two words of a phrase."""

    ways: list[tuple[Vocabulary, "Junction"]] = field(default_factory=list)
    final: bool = False


class _Place(NamedTuple):
    """Inside a word that leads to `junction`, or at the junction itself when there is no vocabulary."""

    junction: Junction
    prior: float
    vocabulary: Vocabulary | None = None
    low: int = 0
    high: int = 0
    depth: int = 0


class _Hypothesis(NamedTuple):
    tokens: Tokens
    score: float
    places: list[_Place]


class Beam:
    def __init__(self, network: Network, start: Junction, width: int) -> None:
        self.live = [_Hypothesis((), 0.0, [_Place(start, 0.0)])]
        # The log-probability of each finished sequence.
        self.found: dict[Tokens, float] = {}
        self._width, self._end = width, network.end
        self._marks = [token for mark in MARKS if (token := network.tokenizer.token_to_id(mark)) is not None]
        self._best, self._text = -np.inf, network.text

    def advance(self, following: Sequence[Samples], floor: float) -> None:
        floor = max(self._best - HOPELESS, floor)
        ranks: dict[Tokens, float] = {}
        grown: dict[Tokens, _Hypothesis] = {}

        def grow(parent: _Hypothesis, token: int, gain: float, hope: float, place: _Place) -> None:
            tokens, score = (*parent.tokens, token), parent.score + gain
            if score + hope > floor and len(tokens) < LONGEST:
                ranks[tokens] = max(ranks.get(tokens, -np.inf), score + hope)
                grown.setdefault(tokens, _Hypothesis(tokens, score, [])).places.append(place)

        for parent, scores in zip(self.live, following, strict=True):
            places = list(parent.places)
            for place in places:
                junction, prior, vocabulary = place[:3]
                if vocabulary is None:
                    places += [_Place(to, prior, words, 0, len(words.rows)) for words, to in junction.ways]
                    if junction.final:
                        self.found[parent.tokens] = parent.score + float(scores[self._end])
                        self._best = max(self._best, self.found[parent.tokens] + prior)
                    if parent.tokens and parent.tokens[-1] not in self._marks:
                        for mark in self._marks:
                            grow(parent, mark, float(scores[mark]), prior, place)
                    continue
                tokens, hopes, bounds, ending = vocabulary.branches(place.low, place.high, place.depth)
                if ending is not None:
                    places.append(_Place(junction, prior + ending))
                gains = scores[tokens]
                best = (
                    np.argpartition(-gains - hopes, self._width)[: self._width] if len(tokens) > self._width else None
                )
                for n in range(len(tokens)) if best is None else best.tolist():
                    deeper = _Place(junction, prior, vocabulary, bounds[n], bounds[n + 1], place.depth + 1)
                    grow(parent, int(tokens[n]), float(gains[n]), prior + float(hopes[n]), deeper)
        self.live = [grown[tokens] for tokens in self._kept(ranks)]

    def _kept(self, ranks: dict[Tokens, float]) -> list[Tokens]:
        """The best, without letting one wording fill the beam with its capitals and commas."""
        kept: list[Tokens] = []
        wordings: Counter[str] = Counter()
        for tokens in sorted(ranks, key=ranks.__getitem__, reverse=True):
            if len(kept) == self._width or (kept and ranks[tokens] < ranks[kept[0]] - HOPELESS):
                break
            wording = self._text(tokens).lower().translate(_UNMARKED)
            wordings[wording] += 1
            if wordings[wording] <= VARIANTS:
                kept.append(tokens)
        return kept


class Transcript:
    """The model's own likeliest token at every step."""

    def __init__(self, network: Network, longest: int) -> None:
        self.tokens: Tokens = ()
        self.score = 0.0
        self.done = False
        self._end, self._longest = network.end, longest

    def advance(self, scores: Samples) -> None:
        token = int(scores.argmax())
        if token == self._end and not self.tokens:
            # Moonshine gives up at once on a faint word; its next thought says more.
            token = int(np.argpartition(-scores, 1)[1])
        self.score += float(scores[token])
        self.done = token == self._end or len(self.tokens) >= self._longest
        self.tokens += () if token == self._end else (token,)


def search(listening: Listening, beams: Sequence[Beam], transcript: Transcript) -> None:
    """Run the beams and the transcript to their ends, with one call of the decoder for each step of them all."""
    behind = TALK_FOR_WHISPER if listening.network.whisper else TALK
    while (live := [h.tokens for beam in beams for h in beam.live]) or not transcript.done:
        following = listening.following(live if transcript.done else [*live, transcript.tokens])
        if not transcript.done:
            transcript.advance(following[-1])
        for beam in beams:
            own, following = following[: len(beam.live)], following[len(beam.live) :]
            beam.advance(own, transcript.score - behind)
