"""Decide, from the models' scores, whether an utterance was a phrase or talk.

All figures are in nats. A phrase's *margin* is its score less that of the best unrestricted transcript.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz import fuzz

from voice_game.language.commands import CLUES, TOUCHES, Cost, Intent
from voice_game.language.grammar import Grammar
from voice_game.language.phrases import Expected, Heard, Phrase
from voice_game.recognition.evidence import IMPOSSIBLE, Scored, Scores, prior
from voice_game.text import fold, squash

# The first opinion's share of a score: Moonshine's, or where Whisper listens alone, that of Whisper told the cards.
FIRST, FIRST_ALONE = 0.35, 0.6
# Either model now and then dismisses the truth altogether, so it can only pull a score down by so much.
DISSENT = 8.0


class Bar(NamedTuple):
    """What a kind of phrase must reach. Lower bars understand more people, and take more talk for moves."""

    # The margin for taking it at all, and for acting on it without a question.
    heard: float
    sure: float
    # The least score, since in noise the transcript is poor too and a margin alone says little.
    score: float
    # To be acted on, it must pass that score by this much.
    surer: float = 4.0


TOUCH = Bar(heard=-7.0, sure=-4.0, score=-12.0)
# "Touch" and one word that is no card.
UNCLEAR_CARD = Bar(heard=-7.0, sure=-7.0, score=-11.0)
POINT = Bar(heard=-4.0, sure=-2.0, score=-10.0)
CLUE = Bar(heard=-3.5, sure=-3.0, score=-9.3, surer=2.0)
NUMBER = Bar(heard=-4.0, sure=-3.0, score=-12.0)
# These can replace a clue that stands.
NAMED = Bar(heard=-2.5, sure=-1.0, score=-10.0)
ANSWER = Bar(heard=-3.0, sure=-1.0, score=-8.0)
# Calling something off is safe.
REFUSAL = Bar(heard=-4.0, sure=-4.0, score=-9.0)
ENDS_TURN = Bar(heard=-4.0, sure=-3.0, score=-11.0)
COMMAND = Bar(heard=-1.5, sure=-1.0, score=-8.0)
# A referee that stops listening by mistake looks broken, and one that wakes by mistake does no harm.
PAUSE = Bar(heard=0.0, sure=3.0, score=-7.0)
WAKE = Bar(heard=-5.0, sure=-5.0, score=-13.0, surer=0.0)
MISPLACED = Bar(heard=1.0, sure=1.0, score=-7.5)
REAL_CARDS = Bar(heard=-8.0, sure=-8.0, score=-30.0)
BARS = {
    **dict.fromkeys([*TOUCHES, Intent.COVER], TOUCH),
    **dict.fromkeys([Intent.CLUE, Intent.MEND], CLUE),
    **dict.fromkeys([Intent.PASS, Intent.FOUL], ENDS_TURN),
    Intent.POINT: POINT,
    Intent.NAMED_CLUE: NAMED,
    Intent.SPELL: NAMED,
    Intent.NO: REFUSAL,
    Intent.NUMBER: NUMBER,
    Intent.PAUSE: PAUSE,
}
# A transcript this like a phrase (in per cent) is that phrase misheard, and counts for less.
NEAR_MISS, NEAR_MISS_DISCOUNT = 72, 3.5
# A transcript with several more words than the phrase counts for more: the rest of a sentence is hard to get right.
LONGER = 2.0
# The lead that a clue needs over small talk, and that a move needs over a denial of it to be acted on.
STOCK, DOUBT = 1.0, 1.0
# What a lone word must reach, the weight of its lead, and how much less will do in noise, where all scores are low.
LONE_CARD, LEAD_WEIGHT, HANDICAPPED = -7.3, 0.3, 5.0
# Told the cards, Whisper finds one in any murmur, so the first model can rule a lone word out.
VETO = -13.0
# It finds "touch" and "yeah" there too. A costly move needs this much from the first opinion to be heard at all, and
# from every opinion to be acted on.
SECONDED, AGREED = -15.0, -11.0
# A yes is one short word, which many others sound like. Every opinion must put it this far ahead of all else, and
# twice as far in loud noise, which leaves little of any short word but its vowel.
UNANIMOUS = 5.0
# Short of that, it is still likely if every opinion puts it this far ahead of a no.
NO_REFUSAL = 3.0
# A costly move is asked about if a transcript has this many letters more, or this many after the very phrase.
MORE_LETTERS, MORE_AFTER = 7, 3
# Two cards closer than this are a close call.
CLOSE = 2.5
# A card with a weak score and a weak margin (their sum) is asked about, unless one model is confident of it.
WEAK, CONFIDENT, TOO_WEAK = -7.5, -5.0, -10.0
# A score that noise does not reach, and one that a few clear words stay above.
DISTINCT, GARBLED = -4.5, -7.0
# With a lead this long over everything else, a second opinion would change nothing.
BEYOND_DOUBT = 5.0
PLAINLY_TALK = -11.0
# Seconds of audio that can hold little but one word, or one with its article.
ONE_WORD, WITH_ARTICLE = 1.5, 2.1
# The seconds of audio that hold a usual move, and the score of a transcript that is little more than a guess.
A_PHRASE, LOST = 2.8, -3.0
# One model may take a faint word for noise where the other gives it this score.
MADE_OUT = -2.0
WHISPER_ALONE = 0.6
# dB between the speech and the room around it.
CLEAR_SPEECH, MURKY_SPEECH = 21.0, 15.0


@dataclass(frozen=True)
class Candidate(Scored):
    # It holds a word such as "don't" or "should".
    hedged: bool = False
    # It is small talk that ends like a clue: "me too".
    stock: bool = False
    # Whisper gave every opinion.
    alone: bool = False

    @property
    def costly(self) -> bool:
        """Whether it can lead to a reveal or the end of a turn."""
        return self.phrase is not None and self.phrase.intent.command.cost is Cost.CARD_OR_TURN

    @property
    def score(self) -> float:
        least, first = max(self.scores) - DISSENT, FIRST_ALONE if self.alone else FIRST
        return first * max(self.scores[0], least) + (1 - first) * max(self.scores[-1], least)


def weigh(evidence: Scores, grammar: Grammar, expected: Expected) -> tuple[Heard, bool]:
    """What was meant, and whether a further opinion would be wasted."""
    talk = ((one, "" if one.phrase else one.text) for one in evidence.scored)
    candidates = [
        Candidate(
            one.phrase, one.text, one.scores, one.prior, grammar.doubts(text), grammar.stock(text), evidence.alone
        )
        for one, text in talk
    ]
    final = not _needs_second_opinion(candidates, expected, _hard(evidence, grammar, expected))
    heard = decide(evidence.transcripts[0], candidates, expected, _handicap(evidence))
    if heard.sure and heard.phrase.intent.command.cost is Cost.CARD_OR_TURN:
        spoken = (one.text for one in candidates if not one.phrase and one.text in evidence.transcripts)
        heard = replace(heard, sure=not any(_says_more(text, heard.text) for text in spoken))
    best = max(candidates, key=lambda candidate: candidate.score, default=None)
    made_out = heard.sure or (heard.readings and best and not best.costly and max(best.scores) > MADE_OUT)
    if not made_out and any(map(grammar.invented, [evidence.transcripts[0], *([best.text] if best else [])])):
        return Heard(noise=True, garbled=True), final
    return replace(heard, garbled=not heard.readings and (best is None or best.score < GARBLED)), final


def _says_more(transcript: str, phrase: str) -> bool:
    """Either model can skip words, and they may be an objection: "touch whale", for "touch whale, I object"."""
    said, meant = squash(transcript), squash(phrase)
    return len(said) - len(meant) >= (MORE_AFTER if said.startswith(meant) else MORE_LETTERS)


def _handicap(evidence: Scores) -> float:
    """From 0 to 1: how far noise, or having only Whisper to ask, lowers the scores of a card named alone."""
    murk = float(np.interp(evidence.clarity, [MURKY_SPEECH, CLEAR_SPEECH], [1, 0]))
    if evidence.alone and evidence.seconds < WITH_ARTICLE:
        return max(WHISPER_ALONE, murk)
    return murk if evidence.seconds < ONE_WORD else 0.0


def _hard(evidence: Scores, grammar: Grammar, expected: Expected) -> bool:
    """Whether the first opinion may have lost a move altogether: a lone word, or a phrase heard poorly."""
    invented, lone = (
        grammar.invented(evidence.transcripts[0]),
        evidence.seconds < ONE_WORD or " " not in evidence.transcripts[0],
    )
    if evidence.seconds > A_PHRASE or (invented and evidence.alone):
        return False
    return (lone and Intent.POINT in expected.fitting) or (evidence.fit < LOST and not invented)


def _needs_second_opinion(candidates: Sequence[Candidate], expected: Expected, short: bool) -> bool:
    ranked = _ranked(candidates, expected)
    if not ranked or _margin(ranked[0][0], candidates) < PLAINLY_TALK:
        return short
    (best, _), *rest = ranked
    if best.costly:
        return True
    lead = _rank(best, expected) - max((_rank(other, expected) for other, _ in rest), default=IMPOSSIBLE)
    return best.score < -1.5 or min(lead, _margin(best, candidates)) < BEYOND_DOUBT


def decide(transcript: str, candidates: Sequence[Candidate], expected: Expected, handicap: float) -> Heard:
    ranked = _ranked(candidates, expected)
    # "Touch" alone scores well on any touch whose card is unclear, so it stands only if no card does.
    whole = [(c, phrase) for c, phrase in ranked if phrase.intent is not Intent.TOUCH_WHAT]
    if whole and whole[0] != ranked[0] and whole[0][1].intent in TOUCHES and _clears(whole[0][0], candidates, expected):
        ranked = whole
    if not ranked:
        return Heard(transcript)
    (best, phrase), *rest = ranked
    lone = phrase.intent is Intent.POINT and phrase.intent in expected.fitting
    if not (_names_card(best, candidates, handicap) if lone else _clears(best, candidates, expected)):
        return Heard(transcript)
    sure = _convincing(best, candidates, _bar(phrase, expected)) and not _doubted(best, candidates)
    rivals = [other for c, other in rest if _rank(best, expected) - _rank(c, expected) < CLOSE]
    cards = [other for other in rivals if phrase.cards and other.intent is phrase.intent]
    # A rival that calls for another action altogether: "no" against "yeah", a card against "pass".
    opposed = any(_action(other) != _action(phrase) for other in rivals if other.intent is not Intent.TOUCH_WHAT)
    readings = dict.fromkeys([phrase, *cards, *(other for _, other in rest)])
    sure = phrase.intent is Intent.NO or (sure and not opposed and not cards)
    heard = Heard(best.text, tuple(readings), sure, close=bool(cards), distinct=best.score > DISTINCT)
    in_loud_noise = handicap > WHISPER_ALONE
    if sure and phrase.intent is Intent.YES and _least_lead(best, candidates) < UNANIMOUS * (1 + in_loud_noise):
        refusals = [other for other in candidates if other.phrase == Phrase(Intent.NO)]
        return replace(heard, sure=False, likely=_least_lead(best, refusals) >= NO_REFUSAL)
    return heard


def _action(phrase: Phrase) -> Intent:
    return Intent.CLUE if phrase.intent in CLUES else phrase.intent


def _ranked(candidates: Sequence[Candidate], expected: Expected) -> list[tuple[Candidate, Phrase]]:
    return sorted(((c, c.phrase) for c in candidates if c.phrase), key=lambda pair: -_rank(pair[0], expected))


def _rank(candidate: Candidate, expected: Expected) -> float:
    assert candidate.phrase
    return candidate.score + candidate.prior + prior(candidate.phrase.intent, expected)


def _bar(phrase: Phrase, expected: Expected) -> Bar:
    if phrase.intent not in expected.fitting:
        return MISPLACED
    if phrase.intent is Intent.CARDS:
        return REAL_CARDS if phrase.intent in expected.asked else CLUE
    if phrase.intent is Intent.WAKE and phrase.intent in expected.asked:
        return WAKE
    return BARS.get(phrase.intent, ANSWER if phrase.intent in expected.asked else COMMAND)


def _convincing(candidate: Candidate, candidates: Sequence[Candidate], bar: Bar) -> bool:
    score, margin = candidate.score, _margin(candidate, candidates)
    if candidate.costly and min(candidate.scores) < AGREED:
        return False
    if candidate.phrase and candidate.phrase.cards:
        # If "touch" alone explains the sound better, the card is a guess.
        cardless = (other.score for other in candidates if other.phrase and other.phrase.intent is Intent.TOUCH_WHAT)
        if score < max(cardless, default=IMPOSSIBLE):
            return False
        score += candidate.prior
        if score + margin < (TOO_WEAK if max(candidate.scores) > CONFIDENT else WEAK):
            return False
    return score >= bar.score + bar.surer and margin >= bar.sure


def _least_lead(candidate: Candidate, candidates: Sequence[Candidate]) -> float:
    """Its smallest lead over anything else, in any one opinion."""
    rivals = (other for other in candidates if other is not candidate)
    leads = (own - theirs for other in rivals for own, theirs in zip(candidate.scores, other.scores, strict=True))
    return min(leads, default=-IMPOSSIBLE)


def _names_card(candidate: Candidate, candidates: Sequence[Candidate], handicap: float) -> bool:
    """A lone word has three weak witnesses: its own score, its margin, and its lead over the other phrases."""
    sentences = (t for t in candidates if not t.phrase and (_goes_on(candidate, t) or (t.hedged and " " in t.text)))
    if any(talk.score > candidate.score for talk in sentences):
        return False
    others = (other.score + other.prior for other in candidates if other.phrase and other is not candidate)
    lead = min(candidate.score + candidate.prior - max(others, default=IMPOSSIBLE), 8)
    evidence = candidate.score + min(_margin(candidate, candidates), 6) + LEAD_WEIGHT * lead
    plausible = candidate.score >= POINT.score and candidate.scores[0] >= VETO - HANDICAPPED * handicap
    return plausible and evidence >= LONE_CARD - HANDICAPPED * handicap


def _clears(candidate: Candidate, candidates: Sequence[Candidate], expected: Expected) -> bool:
    assert candidate.phrase
    intent, bar = candidate.phrase.intent, _bar(candidate.phrase, expected)
    talk = [other for other in candidates if not other.phrase]
    if (candidate.costly or intent is Intent.TOUCH_WHAT) and candidate.scores[0] < _seconded(intent):
        return False
    if intent in (*TOUCHES, Intent.PASS) and any(t.hedged and t.score > candidate.score for t in talk):
        return False
    if intent is not Intent.TOUCH_WHAT and any(_goes_on(candidate, t) and t.score > candidate.score for t in talk):
        return False
    if intent is Intent.CLUE and any(t.stock and t.score > candidate.score - STOCK for t in talk):
        return False
    if intent is Intent.CLUE and any(_leads_up(candidate, t) and t.score > candidate.score + STOCK for t in talk):
        return False
    if intent is Intent.TOUCH_WHAT and any(_one_word_more(candidate, other) for other in talk):
        bar = UNCLEAR_CARD if intent in expected.fitting else bar
    return candidate.score >= bar.score and _margin(candidate, candidates) >= bar.heard


def _seconded(intent: Intent) -> float:
    """One word has fewer tokens to lose on than a sentence."""
    return AGREED if intent in (Intent.YES, Intent.TOUCH_WHAT) else SECONDED


def _margin(candidate: Candidate, candidates: Sequence[Candidate]) -> float:
    talk = (other.score + _allowance(candidate, other) for other in candidates if not other.phrase)
    return candidate.score - max(talk, default=IMPOSSIBLE)


def _allowance(candidate: Candidate, talk: Candidate) -> float:
    """How much more, or less, a transcript counts against a phrase for what its words are."""
    meant, said = fold(candidate.text).split(), fold(talk.text).split()
    # Any talk is near some clue, since a clue can be any word.
    if candidate.phrase is None or candidate.phrase.words or not said:
        return 0.0
    if len(said) > len(meant) + 1:
        return LONGER
    intent, ours, theirs = candidate.phrase.intent, _run_together(meant), _run_together(said)
    another_card = candidate.phrase.cards and said[-1] != meant[-1]
    near = len(theirs) <= len(ours) + 2 and fuzz.ratio(ours, theirs) >= NEAR_MISS and not _goes_on(candidate, talk)
    risky = intent in (Intent.POINT, Intent.YES, Intent.PAUSE) or (talk.hedged and intent in (*TOUCHES, Intent.PASS))
    return -NEAR_MISS_DISCOUNT if near and not risky and not another_card and len(ours) > 3 else 0.0


def _run_together(words: list[str]) -> str:
    """A doubled letter is said once, so "and do" is near "undo"."""
    return "".join(letter for letter, _ in groupby("".join(words)))


def _goes_on(candidate: Candidate, talk: Candidate) -> bool:
    """The models rate a sentence cut short far too well: "touch shark", for "touch shark and we lose"."""
    return fold(talk.text).startswith(f"{fold(candidate.text)} ")


def _leads_up(clue: Candidate, talk: Candidate) -> bool:
    """The end of a sentence can pass for a clue: "trying, two", for "I'm trying to"."""
    assert clue.phrase
    return " ".join(fold(talk.text).split()[:-1]).endswith(f" {fold(clue.phrase.word)}")


def _one_word_more(candidate: Candidate, talk: Candidate) -> bool:
    return not talk.hedged and fold(talk.text).split()[:-1] == fold(candidate.text).split()


def _doubted(candidate: Candidate, candidates: Sequence[Candidate]) -> bool:
    """Whether "don't touch it" or "should we touch it" is nearly as likely."""
    denials = (other for other in candidates if other.hedged and " " in other.text)
    costly = candidate.costly or (candidate.phrase is not None and candidate.phrase.intent is Intent.POINT)
    return costly and any(talk.score > candidate.score - DOUBT for talk in denials)
