"""Giving a clue, correcting it, and ruling on it."""

from dataclasses import replace

import regex

from voice_game.dialogue import answers
from voice_game.dialogue.dialogue import Dialogue
from voice_game.dialogue.signals import Event, Play
from voice_game.dialogue.state import (
    FOR_A_CORRECTION,
    ClueDoubted,
    Draft,
    HowMany,
    Misheard,
    OpenClue,
    Question,
    ReadBack,
    Ruling,
    Spelling,
    SpymastersAsked,
)
from voice_game.game.moves import Clue, Foul, Pass, Touch, Undo
from voice_game.language import judge as judging
from voice_game.language.commands import CLUES, Intent
from voice_game.language.judge import Verdict
from voice_game.language.phrases import Heard, Phrase
from voice_game.text import pieces_of, squash, words_of

# Readings offered before the referee asks to hear the clue again.
OFFERS = 4


def due(d: Dialogue) -> bool:
    return d.table.allows(Clue)


def correctable(d: Dialogue) -> bool:
    """A clue stands, and nothing has been touched for it."""
    return d.table.allows(Touch) and d.table.allows(Foul)


def invited(d: Dialogue) -> bool:
    """Whether the referee has asked about a clue, so that a correction need not be marked as one."""
    return bool(d.open_clue or (d.timed and d.timed.draft) or isinstance(d.pending, ClueDoubted))


def draft(d: Dialogue) -> Draft | None:
    """The clue that a correction would be about."""
    known = (d.timed and d.timed.draft) or (d.open_clue and d.open_clue.draft) or d.state.standing
    return known or (_draft_of(d.table.clue) if d.table.clue and not d.table.guesses else None)


def only_talk(d: Dialogue, heard: Heard) -> bool:
    """Whether it is the standing clue mulled over, a number or correction of nothing, or letters by chance."""
    if heard.intent in (Intent.NEW_NUMBER, Intent.NEW_WORD):
        return draft(d) is None
    if heard.intent is Intent.CLUE and not invited(d) and (clue := d.table.clue):
        return (squash(clue.word), clue.number) == (squash(heard.phrase.word), heard.phrase.number)
    if heard.intent is not Intent.SPELL or invited(d):
        return heard.intent is Intent.NUMBER and not isinstance(d.pending, HowMany)
    # Small talk such as "oh, I see" is three letters too.
    words = words_of(heard.text)
    letters = (words if heard.phrase.number is None else words[:-1])[-len(heard.phrase.word) :]
    return any(len(word) > 1 and d.language.grammar.everyday(word) for word in letters)


def give(d: Dialogue, heard: Heard) -> Dialogue:
    phrase, earlier, was_invited, d = heard.phrase, draft(d), invited(d), d.close()
    reminder = phrase.number is not None and d.table.clue == Clue(phrase.word, phrase.number)
    if d.table.allows(Pass) and phrase.number is not None and not reminder:
        question = Question(Phrase(Intent.PASS), d.line("still_guessing"), survives_talk=True, then=phrase)
        return d.remember(turn_in_doubt=True).ask(question)
    if not (correctable(d) or reminder) and (reason := d.objection(Clue)):
        return d.say(reason)
    unannounced = phrase.number is None and not was_invited
    if phrase.number is None and phrase.spelled and earlier:
        phrase = replace(phrase, number=earlier.clue.number)
    others = tuple(other for other in heard.readings[1:] if other.intent in CLUES)[: OFFERS - 1]
    typed = regex.search(regex.escape(phrase.word), heard.text, regex.IGNORECASE) if phrase.spelled else None
    given = Draft(phrase, others, typed[0] if typed else "")
    if phrase.number is None:
        return d.ask(HowMany(phrase, d.line("how_many", word=phrase.word), draft=given))
    if d.table.clue == Clue(phrase.word, phrase.number):
        return d.say_at_length(answers.to(d, Intent.WHAT_CLUE))
    if correctable(d) and not was_invited and (phrase.intent is Intent.CLUE or not heard.sure):
        prompt = d.line("ask_change_clue", word=phrase.word, number=d.script.number(phrase.number))
        # It may be the other team's, after a guess that was never confirmed.
        return d.remember(turn_in_doubt=d.table.rules.rivals).ask(
            Question(Phrase(Intent.NEW_WORD), prompt, draft=given)
        )
    return judge(d, given) if heard.sure and not unannounced else _ask(d, given)


def correct(d: Dialogue, heard: Heard) -> Dialogue:
    """Another word, or another number, for the clue that was just given."""
    given = draft(d)
    assert given
    if heard.intent is Intent.NEW_NUMBER:
        readings: tuple[Phrase, ...] = (replace(given.clue, intent=Intent.CLUE, number=heard.phrase.number),)
    else:
        words = (each for each in heard.readings if each.intent is Intent.NEW_WORD)
        readings = tuple(replace(each, intent=Intent.CLUE, number=given.clue.number) for each in words)
    return give(d, replace(heard, readings=readings))


def offered(d: Dialogue) -> bool:
    """Whether the question is one reading of a clue, so that a no asks for the next."""
    return isinstance(d.pending, Question) and d.pending.draft is not None and d.pending.phrase == d.pending.draft.clue


def number(d: Dialogue, heard: Heard) -> Dialogue:
    assert d.timed and d.timed.draft
    given = replace(d.timed.draft, clue=replace(d.timed.draft.clue, number=heard.phrase.number), others=())
    return judge(d, given) if heard.sure else _ask(d, given)


def judge(d: Dialogue, given: Draft) -> Dialogue:
    """Rule on a clue that is known to have been meant as one."""
    d, word, heard_only = d.close(), given.clue.word, not given.clue.spelled
    if heard_only and (card := _sounds_like_card(d, given)):
        return _hold_open(d, Spelling(given, d.line("spell_it", card=card.upper())))
    d, ruling = _judged(d, given)
    if ruling.verdict is not Verdict.ILLEGAL:
        return _stand(d, given).remember(note=_note(d, word, ruling))
    # It may be a word that the recogniser does not know, and that only sounds like the card.
    name = "illegal_by_sound" if heard_only and ruling.reason == "same" else "illegal"
    reason = _reason(d, ruling)
    if house_rule := d.language.judge.house_rule_for(given.written or word, _visible(d)):
        reason = d.script.part(f"but_for_{house_rule}", reason=reason)
    return _hold_open(d, Ruling(given, d.line(name, word=word, reason=reason)))


def awaiting_ruling(d: Dialogue) -> Clue | None:
    return _clue(d.open_clue.draft) if isinstance(d.open_clue, Ruling) else None


def judge_again(d: Dialogue, clue: Clue) -> Dialogue:
    return judge(d, _draft_of(clue, spelled=True))


def with_note(d: Dialogue) -> Dialogue:
    """The note on a clue that stands again, after an undo or a restart."""
    clue = d.table.clue
    return d.remember(note=_note(d, clue.word, rule(d, clue.word)) if clue else "")


def rule(d: Dialogue, word: str) -> judging.Ruling:
    return d.language.judge.rule(word, _visible(d))


def explanation(d: Dialogue, word: str, ruling: judging.Ruling) -> str:
    if ruling.verdict is Verdict.LEGAL:
        return d.line("verdict_legal", word=word)
    return d.line("note", word=word, reason=_reason(d, ruling))


def allow(d: Dialogue, heard: Heard) -> Dialogue:
    match d.open_clue:
        case Ruling(given):
            return _stand(d, given)
        case Spelling(given):
            return _stand(_judged(d, given)[0], given)
    return d.say(d.line("nothing_to_allow"))


def wrong(d: Dialogue, heard: Heard) -> Dialogue:
    """The clue was misheard. That never costs the turn."""
    return offer_another(_withdraw(d), withdrawn=True) if draft(d) else _nothing_to_correct(d)


def offer_another(d: Dialogue, withdrawn: bool = False) -> Dialogue:
    """A plain no may be an operative's, so a clue that stands is only replaced, and never lost, by it."""
    given, d, stands = draft(d), d.close(), correctable(d) and not withdrawn
    assert given
    if not stands:
        d = d.remember(pending=Misheard(Draft(given.clue), d.line("clue_again")), standing=None)
    if given.others:
        return _ask(d, Draft(given.others[0], given.others[1:]))
    return d.ask(ClueDoubted(given.clue, d.line("clue_again_if_wrong"))) if stands else d.say(d.line("clue_again"))


def not_a_clue(d: Dialogue, heard: Heard) -> Dialogue:
    if not draft(d):
        return _nothing_to_correct(d)
    return _withdraw(d).close().remember(pending=None, standing=None, kept_time=None).say(d.line("clue_dropped"))


def how_spelled(d: Dialogue, heard: Heard) -> Dialogue:
    word = given.clue.word if (given := draft(d)) else d.table.clue.word if d.table.clue else ""
    letters = d.script.listed(regex.findall(r"\X", "".join(pieces_of(word.upper()))))
    answer = d.line("spelled", word=word, letters=letters) if word else d.line("no_clue")
    return (d if d.timed and d.timed.draft else d.close()).say(answer)


def _nothing_to_correct(d: Dialogue) -> Dialogue:
    return d.close().say(d.line("too_late" if d.table.clue else "no_clue"))


def _visible(d: Dialogue) -> list[str]:
    return [d.table.words[card] for card in d.table.visible]


def _draft_of(clue: Clue, spelled: bool = False) -> Draft:
    return Draft(Phrase(Intent.CLUE, words=(clue.word,), number=clue.number, spelled=spelled))


def _clue(given: Draft) -> Clue:
    assert given.clue.number is not None
    return Clue(given.clue.word, given.clue.number)


def _judged(d: Dialogue, given: Draft) -> tuple[Dialogue, judging.Ruling]:
    ruling = rule(d, given.written or given.clue.word)
    return d.do(Event("judged", {"word": given.clue.word, "verdict": ruling.verdict.value})), ruling


def _note(d: Dialogue, word: str, ruling: judging.Ruling) -> str:
    return explanation(d, word, ruling) if ruling.verdict is Verdict.DOUBTFUL else ""


def _ask(d: Dialogue, given: Draft) -> Dialogue:
    prompt = d.line("clue_unsure", word=given.clue.word, number=d.script.number(_clue(given).number))
    return d.ask(Question(given.clue, prompt, draft=given))


def _stand(d: Dialogue, given: Draft) -> Dialogue:
    read_back, standing = ReadBack(given.clue, seconds=FOR_A_CORRECTION), Draft(given.clue, given.others)
    return _replacing(d).remember(pending=read_back, standing=standing).do(Play(_clue(given)))


def _hold_open(d: Dialogue, clue: OpenClue) -> Dialogue:
    return _replacing(d).remember(pending=clue, standing=None).say(clue.prompt)


def _replacing(d: Dialogue) -> Dialogue:
    return _withdraw(d).remember(spymasters=SpymastersAsked.BEFORE_ANOTHER_QUESTION)


def _withdraw(d: Dialogue) -> Dialogue:
    d = d.remember(note="")
    return d.remember(marked=()).do(Play(Undo(), silently=True), Event("clue_withdrawn")) if correctable(d) else d


def _sounds_like_card(d: Dialogue, given: Draft) -> str:
    """A visible card that sounds like the clue, if some spelling of the clue would be legal beside it."""
    sounds, word = d.language.sounds, given.clue.word
    spellings = [word, *(other.word for other in given.others if sounds.same(word, other.word))]
    for card in _visible(d):
        others = (each for each in spellings if sounds.same(word, card) and squash(each) != squash(card))
        if any(d.language.judge.rule(each, [card]).verdict is not Verdict.ILLEGAL for each in others):
            return card
    return ""


def _reason(d: Dialogue, ruling: judging.Ruling) -> str:
    return d.script.part(f"reason_{ruling.reason}", card=ruling.card.upper(), part=ruling.part.upper())
