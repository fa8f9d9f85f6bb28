"""Giving a clue, correcting it, and ruling on it."""

import re
from dataclasses import replace

from voice_game.dialogue import answers
from voice_game.dialogue.conversation import Awaits, Conversation, Draft, Matter, Stage, Topic
from voice_game.dialogue.signals import Event, Play
from voice_game.judge import Judge, Ruling, Verdict
from voice_game.language.grammar import words_of
from voice_game.language.phrases import CLUES, Heard, Intent, Phrase
from voice_game.language.script import Script
from voice_game.rules.moves import Clue, Undo
from voice_game.rules.table import Phase, Table
from voice_game.text import squash

# Seconds in which a plain "no" corrects a clue that was read back.
FOR_A_CORRECTION = 4.0
# Readings offered before the referee asks to hear the clue again.
OFFERS = 4


def correctable(table: Table) -> bool:
    return table.phase is Phase.GUESS and not table.guesses


def invited(c: Conversation) -> bool:
    """Whether the referee has asked about a clue, so that a correction need not be marked as one."""
    return bool(c.awaits or (c.matter and c.matter.topic in (Topic.CLUE, Topic.CLUE_AGAIN, Topic.HOW_MANY)))


def give(c: Conversation, heard: Heard) -> None:
    phrase, earlier, was_invited = heard.readings[0], c.draft, invited(c)
    if phrase.intent is Intent.SPELL and not was_invited and _letters_by_chance(c, heard):
        c.talk()
        return
    unannounced = phrase.number is None and not was_invited
    c.close()
    if not (correctable(c.table) and (was_invited or phrase.intent is not Intent.CLUE)) and c.refuses(Clue):
        return
    if phrase.number is None and phrase.spelled and earlier:
        phrase = replace(phrase, number=earlier.clue.number)
    others = tuple(other for other in heard.readings[1:] if other.intent in CLUES)[: OFFERS - 1]
    typed = re.search(re.escape(phrase.word), heard.text, re.IGNORECASE) if phrase.spelled else None
    draft = Draft(phrase, others, typed[0] if typed else "")
    if phrase.number is None:
        c.ask(Topic.HOW_MANY, c.line("how_many", word=phrase.word), draft=draft)
    elif c.table.clue == Clue(phrase.word, phrase.number):
        # Someone is only reminding the table of it.
        c.lecture(answers.to(c, Intent.WHAT_CLUE))
    elif heard.sure and not unannounced:
        weigh(c, draft)
    else:
        _ask(c, draft)


def number(c: Conversation, heard: Heard) -> None:
    if c.matter and c.matter.draft and c.matter.topic is Topic.HOW_MANY:
        clue = replace(c.matter.draft.clue, number=heard.readings[0].number)
        (weigh if heard.sure else _ask)(c, replace(c.matter.draft, clue=clue, others=()))
    else:
        c.talk()


def weigh(c: Conversation, draft: Draft) -> None:
    """Judge a clue that is known to have been meant as one."""
    word, heard_only = draft.clue.word, not draft.clue.spelled
    c.close()
    if heard_only and (card := _sounds_like_card(c, draft)):
        _await(c, draft, Awaits.SPELLING, c.line("spell_it", card=card.upper()))
        return
    ruling = _judged(c, draft)
    if ruling.verdict is Verdict.ILLEGAL:
        # It may be a word that the recogniser does not know, and that only sounds like the card.
        name = "illegal_by_sound" if heard_only and ruling.reason == "same" else "illegal"
        _await(c, draft, Awaits.RULING, c.line(name, word=word, reason=_reason(c.script, ruling)))
    else:
        _stand(c, draft)
        c.note = _note(c, word, ruling)


def awaiting_ruling(c: Conversation) -> Clue | None:
    clue = c.given.clue if c.given and c.awaits is Awaits.RULING else None
    return Clue(clue.word, clue.number) if clue and clue.number is not None else None


def ask_for_ruling_again(c: Conversation, clue: Clue) -> None:
    weigh(c, Draft(Phrase(Intent.CLUE, words=(clue.word,), number=clue.number, spelled=True)))


def doubt(c: Conversation) -> str:
    """The note on a clue that stands again, after an undo or a restart."""
    clue = c.table.clue
    return _note(c, clue.word, rule(c.language.judge, c.table, clue.word)) if clue else ""


def rule(judge: Judge, table: Table, word: str) -> Ruling:
    return judge.rule(word, [table.words[card] for card in table.visible])


def explanation(script: Script, word: str, ruling: Ruling) -> str:
    if ruling.verdict is Verdict.LEGAL:
        return script.line("verdict_legal", word=word)
    return script.line("note", word=word, reason=_reason(script, ruling))


def allow(c: Conversation, heard: Heard) -> None:
    if c.given is None or c.awaits not in (Awaits.RULING, Awaits.SPELLING):
        c.say(c.line("nothing_to_allow"))
        return
    if c.awaits is Awaits.SPELLING:
        _judged(c, c.given)
    _stand(c, c.given)


def wrong(c: Conversation, heard: Heard) -> None:
    """The clue was misheard. That never costs the turn."""
    if _correcting(c):
        _withdraw(c)
        offer_another(c, withdrawn=True)


def offer_another(c: Conversation, withdrawn: bool = False) -> None:
    """A plain no may be an operative's, so a clue that stands is only replaced, and never lost, by it."""
    draft = c.draft
    assert draft
    c.close()
    stands = correctable(c.table) and not withdrawn
    if not stands:
        c.given = Draft(draft.clue, awaits=Awaits.ANOTHER, prompt=c.line("clue_again"))
    if draft.others:
        _ask(c, Draft(draft.others[0], draft.others[1:]))
    elif stands:
        c.ask(Topic.CLUE_AGAIN, c.line("clue_again_if_wrong"))
    else:
        c.say(c.line("clue_again"))


def not_a_clue(c: Conversation, heard: Heard) -> None:
    if _correcting(c):
        _withdraw(c)
        c.close()
        c.given = None
        c.say(c.line("clue_dropped"))


def how_spelled(c: Conversation, heard: Heard) -> None:
    draft = c.draft
    word = draft.clue.word if draft else c.table.clue.word if c.table.clue else ""
    if not (c.matter and c.matter.draft):
        c.close()
    letters = c.script.listed(letter.upper() for letter in word if letter.isalnum())
    c.say(c.line("spelled", word=word, letters=letters) if word else c.line("no_clue"))


def _letters_by_chance(c: Conversation, heard: Heard) -> bool:
    """Small talk such as "oh, I see" is three letters too."""
    phrase, words = heard.readings[0], words_of(heard.text)
    letters = (words if phrase.number is None else words[:-1])[-len(phrase.word) :]
    return any(len(word) > 1 and c.language.grammar.everyday(word) for word in letters)


def _correcting(c: Conversation) -> bool:
    """Say why not, if there is no clue to correct."""
    if c.draft:
        return True
    c.close()
    c.say(c.line("too_late" if c.table.clue else "no_clue"))
    return False


def _judged(c: Conversation, draft: Draft) -> Ruling:
    ruling = rule(c.language.judge, c.table, draft.written or draft.clue.word)
    c.do(Event("judged", {"word": draft.clue.word, "verdict": ruling.verdict.value}))
    return ruling


def _note(c: Conversation, word: str, ruling: Ruling) -> str:
    return explanation(c.script, word, ruling) if ruling.verdict is Verdict.DOUBTFUL else ""


def _ask(c: Conversation, draft: Draft) -> None:
    assert draft.clue.number is not None
    question = c.line("clue_unsure", word=draft.clue.word, number=c.script.number(draft.clue.number))
    c.ask(Topic.CLUE, question, draft=draft)


def _stand(c: Conversation, draft: Draft) -> None:
    assert draft.clue.number is not None
    _withdraw(c)
    c.given = Draft(draft.clue, draft.others)
    c.matter, c.last_topic = Matter(Topic.READ_BACK, Stage.ASKED, FOR_A_CORRECTION), Topic.READ_BACK
    c.do(Play(Clue(draft.clue.word, draft.clue.number)))


def _await(c: Conversation, draft: Draft, answer: Awaits, question: str) -> None:
    _withdraw(c)
    c.given, c.last_topic = replace(draft, awaits=answer, prompt=question), Topic.CLUE
    c.say(question)


def _withdraw(c: Conversation) -> None:
    c.note = ""
    if correctable(c.table):
        c.marked = ()
        c.do(Play(Undo(), silently=True))
        c.do(Event("clue_withdrawn"))


def _sounds_like_card(c: Conversation, draft: Draft) -> str:
    """A visible card that sounds like the clue, if the clue could be spelled either way."""
    sounds, word = c.language.sounds, draft.clue.word
    spellings = [word, *(other.word for other in draft.others if sounds.same(word, other.word))]
    cards = (c.table.words[card] for card in c.table.visible)
    return next((card for card in cards if sounds.same(word, card) and _differs(spellings, card, c)), "")


def _differs(spellings: list[str], card: str, c: Conversation) -> bool:
    """Whether one of the spellings would be a legal clue, so that spelling it can change anything."""
    others = (word for word in spellings if squash(word) != squash(card))
    return any(c.language.judge.rule(word, [card]).verdict is not Verdict.ILLEGAL for word in others)


def _reason(script: Script, ruling: Ruling) -> str:
    return script.part(f"reason_{ruling.reason}", card=ruling.card.upper(), part=ruling.part.upper())
