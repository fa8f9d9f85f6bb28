"""Other people's words around a move: where they begin, and whether they bear on it.

A voice is evidence and never proof, so both the voice and the words must say that talk can be let pass.
"""

from collections.abc import Sequence
from typing import NamedTuple

from voice_game.audio.samples import Samples
from voice_game.audio.segmenter import Fragment
from voice_game.language.language import Language
from voice_game.language.phrases import Talk
from voice_game.recognition.evidence import Recogniser
from voice_game.text import tokens_of, words_of
from voice_game.understanding import wordings

# Chances that two stretches are one person's. Below the first they are two people's, and speech is cut between them
# below the second. From the third they are one person's, whatever the words are.
TWO_PEOPLE, CUT, ONE_PERSON = 0.15, 0.3, 0.8
# Seconds of speech on each side of a cut.
SHORTEST_PART = 0.35
# On the scale of `Remarks.score`. After a move, the best opinion must be plainly a remark, since a misheard objection
# is like neither kind, and no other may be near an objection. Below the last, in every opinion, the words are one.
PLAIN_REMARK, A_REMARK, NO_OBJECTION, AN_OBJECTION = 0.6, 0.35, 0.15, -0.35
# The tagger's chances from which words are the start of a sentence about a card, and a whole sentence is talk.
UNFINISHED, NO_MOVE = 0.3, 0.3


class Utterance(NamedTuple):
    audio: Samples
    text: str


class OtherSpeakers:
    def __init__(self, recogniser: Recogniser, language: Language) -> None:
        self._recogniser, self._language = recogniser, language

    def cut(self, fragment: Fragment) -> list[Fragment]:
        """One fragment for each change of speaker."""
        cuts = (parts for parts in fragment.cuts() if min(part.ends - part.starts for part in parts) >= SHORTEST_PART)
        scored = [(self._recogniser.same_speaker(first.audio, second.audio), first, second) for first, second in cuts]
        same, *parts = min(scored, key=lambda cut: cut[0], default=(1.0, fragment, fragment))
        return [each for part in parts for each in self.cut(part)] if same < CUT else [fragment]

    def one_person(self, first: Samples, second: Samples) -> bool:
        return self._recogniser.same_speaker(first, second) >= ONE_PERSON

    def leads_up(self, talk: Utterance, move: Utterance, cards: tuple[str, ...]) -> bool:
        """Whether talk and the move that follows it may be one sentence: "I wouldn't... touch shark"."""
        if self._language.grammar.hedged(talk.text) or self._chance("unfinished", talk.text, cards) >= UNFINISHED:
            return True
        same = self._recogniser.same_speaker(talk.audio, move.audio)
        remark = same < ONE_PERSON and self._recogniser.remark_score(talk.text) >= A_REMARK
        return same >= TWO_PEOPLE and (not remark or self._talk_together(talk, move, cards))

    def after_move(self, move: Utterance, talk: Utterance, transcripts: Sequence[str], cards: tuple[str, ...]) -> Talk:
        same = self._recogniser.same_speaker(move.audio, talk.audio)
        scores = [self._recogniser.remark_score(text) for text in transcripts]
        if same >= ONE_PERSON:
            return Talk.MAY_OBJECT
        if max(scores, default=0) < AN_OBJECTION:
            return Talk.OBJECTION
        # One word may be a misheard "no" or "stop".
        made_out = len(scores) > 1 and all(len(words_of(text)) > 1 for text in transcripts)
        names_card = any(self._language.grammar.cards_in(tokens_of(text), cards) for text in transcripts)
        if names_card or not (made_out and scores[-1] >= PLAIN_REMARK and min(scores) >= NO_OBJECTION):
            return Talk.UNCLEAR
        return Talk.UNCLEAR if same >= TWO_PEOPLE and self._talk_together(move, talk, cards) else Talk.REMARK

    def _talk_together(self, first: Utterance, second: Utterance, cards: tuple[str, ...]) -> bool:
        """Whether, if one person did say both, they would be no move: "touch shark... and we lose"."""
        return self._chance("talk", " ".join(words_of(f"{first.text} {second.text}")), cards) >= NO_MOVE

    def _chance(self, kind: str, text: str, cards: tuple[str, ...]) -> float:
        tagged = wordings.tag(self._language, text, cards)
        return tagged.kinds.get(kind, 0) if tagged else 0
