"""Understand a fragment of speech in the light of the ones just before it."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from voice_game.audio.samples import RATE, Samples
from voice_game.audio.segmenter import Fragment
from voice_game.language.commands import CLUES, TOUCHES, Cost, Intent
from voice_game.language.language import Language
from voice_game.language.phrases import Expected, Heard, Phrase, Talk
from voice_game.recognition.evidence import Recogniser
from voice_game.text import words_of
from voice_game.understanding.decisions import understand
from voice_game.understanding.other_speakers import OtherSpeakers, Utterance

# Speech with more pauses than this is talk that runs on.
MOST_PAUSES = 4
# All in seconds. No phrase lasts longer than this.
LONGEST_PHRASE = 5.4
LONGEST_GLIMPSE = 2.6
# Nor does a move with a remark on each side.
LONGEST_EXCHANGE = 6.0
HALF_A_PHRASE = 1.3
# The longest pause inside a phrase: "ocean... two".
LONGEST_PAUSE = 2.5
# The longest beginning that such a pause may follow.
LONGEST_BEGINNING = 2.2
# A move this soon after talk may be part of it, and becomes a question.
AFTER_TALK = 1.5
# So does a clue with no pause in it, for this long after a conversation or the same person's talk.
TALKATIVE = 5.0
# Talk this soon after a move may be about it.
AFTER_A_MOVE = 4.0
# A card's name this soon after talk is the end of that sentence.
SAME_SENTENCE = 0.55
# A fragment with less voice than this, or that stands less than this many dB above the room, is not a player.
LEAST_VOICE = 0.06
A_WORD, A_CLICK = 0.2, 0.14
SURELY_A_VOICE = 0.4
LEAST_RISE = 11.0
# Nor is one that is this far below a player, unless it is this clear of the room.
FAR_BELOW, CLEAR_OF_ROOM = 6.0, 17.0
_BEGINNINGS = frozenset({Intent.TOUCH_WHAT, Intent.CLUE_WORD, Intent.SPELL, Intent.MEND})
# What may be picked out from the end of someone else's sentence.
_AT_THE_END = frozenset({*TOUCHES, *CLUES, Intent.PASS})


@dataclass(frozen=True)
class _Before:
    audio: Samples
    seconds: float
    heard: Heard
    exchange: int
    after_talk: bool
    rise: float


class Listener:
    def __init__(self, recogniser: Recogniser, language: Language) -> None:
        self.recogniser, self._grammar = recogniser, language.grammar
        self._understand = partial(understand, recogniser, language)
        self._others = OtherSpeakers(recogniser, language)
        self._before: _Before | None = None
        # The last move that talk could still call off.
        self._last_move, self._moved = Utterance(np.zeros(0, np.float32), ""), -AFTER_A_MOVE
        # How far above the room the last phrase stood.
        self._player = 0.0
        # The last two sentences that were no phrase: when each ended, and enough of it to know the voice.
        self._talk: deque[tuple[float, Samples]] = deque(maxlen=2)

    def glimpse(self, fragment: Fragment, expected: Expected, wanted: Callable[[], bool]) -> Heard:
        """A hurried first impression, which leaves no trace. Talk that runs on gets none, since it pauses so often."""
        before, seconds = self._recent(fragment), fragment.ends - fragment.starts
        if seconds > LONGEST_GLIMPSE or len(fragment.pauses) > MOST_PAUSES or _faint(fragment):
            return Heard()
        audio, before = fragment.audio, before if before and self._bears_on(before, fragment, "", expected) else None
        if before and seconds < HALF_A_PHRASE and self._unfinished(before, fragment):
            audio = _joined(before, fragment)
        elif before and self._was_talk(before, fragment):
            return Heard()
        return replace(self._understand(audio, expected, wanted), ends=fragment.ends)

    def hear(self, fragment: Fragment, expected: Expected) -> list[Heard]:
        """What each speaker said."""
        short = fragment.ends - fragment.starts <= LONGEST_EXCHANGE
        return [self._beside_move(part, expected) for part in (self._others.cut(fragment) if short else [fragment])]

    def _beside_move(self, fragment: Fragment, expected: Expected) -> Heard:
        """Talk that follows a move is judged by whose it is, and by what it says."""
        move = self._last_move if fragment.starts - self._moved < AFTER_A_MOVE else None
        costly = bool(expected.fitting & {Intent.TOUCH, Intent.FOUL})
        heard = self._hear(fragment, expected, thorough=move is not None and costly)
        cost = heard.phrase.intent.command.cost if heard.readings else Cost.NOTHING
        if heard.intent in CLUES or cost is Cost.CARD_OR_TURN:
            self._last_move, self._moved = Utterance(fragment.audio, heard.text), fragment.ends
        elif move and not (heard.noise or heard.intent in expected.asked or (heard.sure and cost is not Cost.NOTHING)):
            talk = self._others.after_move(
                move, Utterance(fragment.audio, heard.text), heard.transcripts, expected.cards
            )
            # A clue stands whatever the others say: they can correct it once it has been read back.
            if talk is Talk.REMARK or not (costly or heard.readings or talk is Talk.MAY_OBJECT):
                return replace(heard, talk=Talk.REMARK, readings=())
            return replace(heard, talk=talk)
        return heard

    def _hear(self, fragment: Fragment, expected: Expected, thorough: bool) -> Heard:
        before, seconds, audio = self._recent(fragment), fragment.ends - fragment.starts, fragment.audio
        if before and (clue := self._clue_in_two(before, fragment, expected)):
            self._before = None
            return replace(clue, ends=fragment.ends)
        if _faint(fragment) and seconds <= (A_WORD if fragment.rise < CLEAR_OF_ROOM else A_CLICK):
            return Heard(noise=True, ends=fragment.ends)
        heard = self._understand(audio, expected, thorough=thorough) if seconds <= LONGEST_PHRASE else Heard("…")
        distant = fragment.rise < min(self._player - FAR_BELOW, CLEAR_OF_ROOM) and not self._grammar.doubts(heard.text)
        invented = heard.noise and (fragment.voiced < SURELY_A_VOICE or fragment.rise < CLEAR_OF_ROOM)
        if invented or (_faint(fragment) and not _believable(heard, fragment)) or (distant and not heard.readings):
            return Heard(noise=True, ends=fragment.ends)
        heard = replace(heard, noise=False)
        after_talk, before = (
            False,
            before if before and self._bears_on(before, fragment, heard.text, expected) else None,
        )
        if before and (whole := self._continued(before, fragment, heard, expected)):
            heard, after_talk = whole, before.after_talk
            audio, seconds = _joined(before, fragment), seconds + before.seconds
        elif before and self._was_talk(before, fragment):
            heard, after_talk = self._unless_part_of_talk(heard, before, fragment), True
        elif heard.intent is Intent.CLUE and not fragment.pauses and self._amid_talk(fragment):
            # Talk can be a clue word for word, but it seldom pauses before the number as a spymaster does.
            heard = replace(heard, sure=False)
        if not heard.readings and (ending := self._ending(fragment, heard, expected)):
            heard, after_talk = ending, True
        if not heard.readings and not heard.garbled and (_length(heard) > 2 or seconds > LONGEST_PHRASE):
            self._talk.append((fragment.ends, fragment.audio[-2 * RATE :].copy()))
        # To call something off is always safe.
        if after_talk and heard.readings and heard.intent is not Intent.NO:
            heard = replace(heard, sure=False)
        heard = replace(heard, ends=fragment.ends)
        self._before = _Before(audio, seconds, heard, fragment.exchange, after_talk, fragment.rise)
        self._player = fragment.rise if heard.readings else self._player
        return heard

    def _recent(self, fragment: Fragment) -> _Before | None:
        before = self._before
        near = before and before.exchange == fragment.exchange and fragment.starts - before.heard.ends < LONGEST_PAUSE
        # A list of cards is whole wherever it pauses.
        return before if before and near and before.heard.intent is not Intent.CARDS else None

    def _amid_talk(self, fragment: Fragment) -> bool:
        """Whether a conversation is going on, or this very person was just chatting."""
        lately = [audio for ends, audio in self._talk if fragment.starts - ends < TALKATIVE]
        return len(lately) > 1 or any(self._others.one_person(audio, fragment.audio) for audio in lately)

    def _bears_on(self, before: _Before, fragment: Fragment, text: str, expected: Expected) -> bool:
        """Someone else's remark does not, nor does their move."""
        if before.heard.readings:
            return self._others.one_person(before.audio, fragment.audio)
        return self._others.leads_up(
            Utterance(before.audio, before.heard.text), Utterance(fragment.audio, text), expected.cards
        )

    def _unfinished(self, before: _Before, fragment: Fragment) -> bool:
        short = before.seconds < LONGEST_BEGINNING and before.seconds + fragment.ends - fragment.starts < LONGEST_PHRASE
        if not before.heard.readings:
            return short and not self._grammar.hedged(before.heard.text)
        # A phrase that was whole has been acted on by the time of a long pause.
        awaits_more = before.heard.intent in _BEGINNINGS
        return short and (awaits_more or fragment.starts - before.heard.ends < SAME_SENTENCE)

    def _clue_in_two(self, before: _Before, fragment: Fragment, expected: Expected) -> Heard | None:
        """A word, a long pause and a number. The models hear those better apart than spliced together."""
        lone = max(before.seconds, fragment.ends - fragment.starts) < HALF_A_PHRASE and _length(before.heard) < 3
        plain = not (before.heard.readings or before.after_talk) and fragment.rise >= LEAST_RISE
        if not (Intent.CLUE in expected.fitting and lone and plain):
            return None
        number = self._understand(fragment.audio, Expected((), frozenset({Intent.NUMBER})))
        if not number.readings or (_faint(fragment) and not number.distinct):
            return None
        word, count = (
            self._understand(before.audio, Expected((), frozenset({Intent.CARDS}))),
            number.readings[0].number,
        )
        if not word.readings or len(word.readings[0].words) > 1 or self._grammar.everyday(word.readings[0].word, count):
            return None
        clues = (Phrase(Intent.CLUE, words=one.words, number=count) for one in word.readings if len(one.words) == 1)
        return Heard(f"{word.text} {number.text}", tuple(clues), word.sure and number.sure)

    def _continued(self, before: _Before, fragment: Fragment, alone: Heard, expected: Expected) -> Heard | None:
        """The two as one phrase, if that says more than the second does alone."""
        # Two stretches of talk do not make a phrase.
        both_talk = not alone.readings and not before.heard.readings and _length(alone) > 2
        only_a_filler = alone.readings and self._grammar.filler(before.heard.text)
        if both_talk or only_a_filler or not self._unfinished(before, fragment):
            return None
        whole = self._understand(_joined(before, fragment), expected)
        # "A... whale" and "touch whale... please" are whole, but the models may also just skip a part.
        same = [part for part in (before.heard, alone) if part.readings[:1] == whole.readings[:1]]
        if not whole.readings or not all(whole.distinct and _length(whole) > _length(part) for part in same):
            return None
        # The models can skip a first part that makes no sense, and hear a touch in "whale... hmm".
        first = before.heard.intent
        if whole.intent in TOUCHES and first is not Intent.TOUCH_WHAT and first not in TOUCHES:
            return replace(whole, sure=False)
        return whole

    def _was_talk(self, before: _Before, fragment: Fragment) -> bool:
        gap = fragment.starts - before.heard.ends
        if before.heard.readings:
            return gap < SAME_SENTENCE
        if self._grammar.hedged(before.heard.text):
            return True
        murmur = before.heard.garbled and before.rise < CLEAR_OF_ROOM and gap > SAME_SENTENCE
        if murmur or before.rise < min(fragment.rise - FAR_BELOW, CLEAR_OF_ROOM):
            return False
        return gap < AFTER_TALK and not self._grammar.filler(before.heard.text)

    def _unless_part_of_talk(self, heard: Heard, before: _Before, fragment: Fragment) -> Heard:
        intent = heard.intent
        runs_on = intent not in _AT_THE_END and fragment.starts - before.heard.ends < SAME_SENTENCE
        if intent is not Intent.NO and (runs_on or not heard.sure or self._grammar.hedged(before.heard.text)):
            return Heard(heard.text, transcripts=heard.transcripts)
        return heard

    def _ending(self, fragment: Fragment, whole: Heard, expected: Expected) -> Heard | None:
        """A move said so soon after someone else's sentence that the two came as one fragment."""
        endings = [
            (last.starts - first.ends, last) for first, last in fragment.cuts() if 0.6 < len(last.audio) / RATE < 2.5
        ]
        if not endings:
            return None
        ending = max(reversed(endings), key=lambda each: round(each[0], 3))[1]
        words = words_of(whole.text)
        if words and not any(self._move(" ".join(words[n:]), expected) for n in range(2, len(words))):
            return None
        heard = self._understand(ending.audio, expected)
        talk = " ".join(words[: -_length(heard)])
        return heard if heard.sure and self._move(heard.text, expected) and not self._grammar.hedged(talk) else None

    def _move(self, text: str, expected: Expected) -> bool:
        phrase = self._grammar.parse(text, expected)
        return phrase is not None and phrase.intent in _AT_THE_END & expected.fitting


def _length(heard: Heard) -> int:
    return len(words_of(heard.text))


def _faint(fragment: Fragment) -> bool:
    return fragment.voiced < LEAST_VOICE or fragment.rise < LEAST_RISE


def _believable(heard: Heard, faint: Fragment) -> bool:
    """Silero misses some short words altogether. Marking a card is the one thing that is cheap to get wrong."""
    marks = heard.intent is Intent.POINT and (
        faint.rise > LEAST_RISE - 1 if faint.voiced else heard.sure and faint.rise > CLEAR_OF_ROOM
    )
    return marks or heard.distinct or (heard.sure and faint.voiced > SURELY_A_VOICE)


def _joined(before: _Before, fragment: Fragment) -> Samples:
    """Each keeps a margin of silence, and together those would be a longer pause than the models like."""
    return np.concatenate([before.audio[: -RATE // 8], fragment.audio[RATE // 16 :]])
