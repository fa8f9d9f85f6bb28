"""A step of the dialogue: wait for people to finish, then hand what they said to the stage."""

from collections.abc import Sequence
from dataclasses import replace

from voice_game.dialogue import answers, hourglass, pending, playing
from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.signals import Chime, Finished, Input, Played, Tap, Timer, Typed
from voice_game.dialogue.state import Beat, Marked
from voice_game.game.seats import Device
from voice_game.language.commands import CLUES, TOUCHES, Intent
from voice_game.language.phrases import Heard, Phrase, Talk
from voice_game.understanding.cues import Glimpse, Objection, Voices

# All in seconds. Between the sentences of a long answer, to hear "stop".
BREATH = 0.7
# Where nothing is heard, a sentence's caption still stays for this long a letter.
READING = 0.06
# How long talk can hold up what the referee is about to do.
LONGEST_HOLD = 3.0
# A second tick so soon after the first would be for the same phrase.
ONE_TICK = 0.6
# Nobody types a reaction more quickly, so a quicker line was typed ahead.
REACTION = 0.2
_RAISE_NOTHING = frozenset(
    {*answers.QUESTIONS, Intent.REPEAT, Intent.HOW_SPELLED, Intent.YES, Intent.NUMBER}
    | {Intent.PAUSE, Intent.WAKE, Intent.HOURGLASS, Intent.STOP_HOURGLASS}
)


def step(before: Dialogue, signal: Input) -> Dialogue:
    d, shown = _taken(before, signal), before.question[0]
    if not shown or shown == d.question[0]:
        return d
    d = d.with_speech(said=d.speech.said.replace(shown, "").strip())
    return d if isinstance(signal, Tap | Played) else d.remember(question_changed=d.now)


def deadline(d: Dialogue) -> float | None:
    """When to send the next `Timer`."""
    due = _settles(d) if d.speech.settling else _goes_on(d), _lapses(d), hourglass.deadline(d)
    return min((time for time in due if time is not None), default=None)


def next_line(d: Dialogue, waiting: Sequence[Typed]) -> Typed | None:
    """Typed lines wait their turn, but an objection overtakes them, unless it was typed ahead for one of them."""
    if not isinstance(beat := d.pending, Beat):
        free = not (d.speech.speaking or d.speech.settling or isinstance(beat, Marked))
        return waiting[0] if waiting and free else None
    claimed = False
    for line in waiting:
        heard = d.stage.read(d, line.text)
        objects = heard.intent in (Intent.NO, Intent.POINT_INSTEAD, None) and not heard.noise
        if objects and (not claimed or line.at > beat.began + REACTION):
            return line
        claimed = claimed or not (heard.intent is None or heard.intent in _RAISE_NOTHING)
    return None


def _taken(d: Dialogue, signal: Input) -> Dialogue:
    match signal:
        case Voices():
            return d.with_speech(voices=d.now) if d.speech.voices is None else d
        case Glimpse(heard):
            return _tick(d, heard)
        case Heard():
            return _heard(d if signal.more else d.with_speech(voices=None), signal)
        case Objection():
            return pending.hold(d)
        case Finished():
            read = d.speech.said_at + READING * len(d.speech.said)
            d = d.with_speech(speaking=False, breath_ends=max(d.now + BREATH, read))
            return d.wait_for(replace(d.timed, ends=d.now + d.timed.seconds)) if d.timed and d.timed.ends is None else d
        case Timer():
            return _timer(d)
        case Typed(text, source, at):
            heard = replace(d.stage.read(d, text), source=source, ends=at)
            return d if heard.noise else _typed(d.with_speech(heard="" if d.state.paused else text[:200]), heard)
        case Tap():
            d = d.with_speech(sentences=())
            # What was settling may have been an objection.
            return d.stage.tapped(_settled(d, Heard()) if d.speech.settling else d, signal)
        case Played():
            return playing.played(d, signal)


def _typed(d: Dialogue, heard: Heard) -> Dialogue:
    """Nobody types to the other players, so a line always gets an answer."""
    after = _settled(d, heard)
    answered = after.effects or after.unsettled or d.speech.sentences or heard.source.device is Device.MICROPHONE
    return after if answered or (heard.readings and not d.game) else after.say(answers.not_understood(after))


def _heard(d: Dialogue, heard: Heard) -> Dialogue:
    if heard.noise or heard.talk is Talk.REMARK:
        return d
    if heard.talk is Talk.UNCLEAR and not heard.readings:
        # It may have been an objection, so a move under way becomes a question. Any question survives it.
        return d.with_speech(settling=replace(d.speech.settling, sure=False)) if d.speech.settling else pending.hold(d)
    if d.speech.settling and heard.readings:
        heard = _following(d.speech.settling, heard)
    return _tick(d.with_speech(settling=heard), heard) if heard.readings else _settled(d, heard)


def _following(first: Heard, second: Heard) -> Heard:
    """What the second phrase means, when it came before the first had settled."""
    if first.intent is second.intent is Intent.CARDS:
        return replace(second, readings=(Phrase(Intent.CARDS, words=first.phrase.words + second.phrase.words),))
    if second.intent is Intent.NO:
        # That no is about the first phrase, and not about whatever the referee last said.
        return second if first.intent in (Intent.YES, Intent.NO) else replace(second, readings=())
    return replace(second, sure=False) if first.intent is Intent.NO and second.intent not in CLUES else second


def _tick(d: Dialogue, heard: Heard) -> Dialogue:
    fresh = heard.ends - d.speech.ticked > ONE_TICK and not heard.more
    if fresh and heard.intent and heard.intent.command.tick and heard.intent in d.expected.fitting:
        return d.with_speech(ticked=heard.ends).do(Chime("tick"))
    return d


def _settles(d: Dialogue) -> float | None:
    heard, held = d.speech.settling, 0 if d.speech.voices is None else LONGEST_HOLD
    return heard.ends + heard.phrase.intent.command.silence + held if heard else None


def _goes_on(d: Dialogue) -> float | None:
    if d.speech.speaking or d.speech.settling or not d.speech.sentences:
        return None
    return d.speech.breath_ends if d.speech.voices is None else d.speech.voices + LONGEST_HOLD


def _lapses(d: Dialogue) -> float | None:
    return d.timed.ends + (0 if d.quiet else LONGEST_HOLD) if d.timed and d.timed.ends is not None else None


def _timer(d: Dialogue) -> Dialogue:
    """One thing at a time, so that a move is played before the next is thought of."""

    def due(time: float | None) -> bool:
        return time is not None and d.now >= time

    if (heard := d.speech.settling) and due(_settles(d)):
        if d.speech.voices is not None:
            # The talk that followed has not ended: ask about a touch, and forget anything else.
            heard = replace(heard, sure=False) if heard.intent in TOUCHES else Heard()
        return _settled(d, heard)
    if due(_goes_on(d)):
        return d.with_speech(sentences=d.speech.sentences[1:]).utter(d.speech.sentences[0])
    if due(_lapses(d)):
        return pending.lapse(d)
    return hourglass.run_out(d) if due(hourglass.deadline(d)) else d


def _settled(d: Dialogue, heard: Heard) -> Dialogue:
    if not heard.readings:
        return pending.talk(d.with_speech(settling=None), heard.text)
    stopped = d.speech.sentences and heard.intent is Intent.NO
    d = d.with_speech(settling=None, sentences=())
    if stopped:
        return d
    after = d.stage.understood(d, heard)
    # What the referee lets pass was talk after all, and is not captioned.
    meant = after.effects != d.effects or heard.intent in (Intent.YES, Intent.NO)
    return after.with_speech(heard=heard.text[:200]) if meant else after
