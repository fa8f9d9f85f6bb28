"""Giving a clue, correcting it, and ruling on it."""

from dataclasses import replace

from voice_game.dialogue.conversation import Conversation, Draft, Matter, Stage, Topic
from voice_game.dialogue.signals import Event, Play
from voice_game.judge import Judge, Ruling, Verdict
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


def give(c: Conversation, heard: Heard) -> None:
    phrase = heard.readings[0]
    if not (correctable(c.table) and phrase.intent is not Intent.CLUE) and c.refuses(Clue):
        return
    others = tuple(other for other in heard.readings[1:] if other.intent in CLUES)[: OFFERS - 1]
    if phrase.number is None and phrase.spelled and c.draft:
        phrase = replace(phrase, number=c.draft.clue.number)
    if phrase.number is None:
        c.draft = Draft(phrase)
        c.ask(Topic.HOW_MANY, c.line("how_many", word=phrase.word))
    elif heard.sure:
        weigh(c, Draft(phrase, others))
    else:
        _ask(c, Draft(phrase, others))


def number(c: Conversation, heard: Heard) -> None:
    if c.draft and c.matter and c.matter.topic is Topic.HOW_MANY:
        weigh(c, Draft(replace(c.draft.clue, number=heard.readings[0].number)))
    else:
        c.talk()


def weigh(c: Conversation, draft: Draft) -> None:
    """Judge a clue that is known to have been meant as one."""
    word, c.matter = draft.clue.word, None
    if not draft.clue.spelled and (card := _sounds_like_card(c, draft)):
        _await(c, draft, "spelling", c.line("spell_it", card=card.upper()))
        return
    ruling = rule(c.language.judge, c.table, word)
    c.do(Event("judged", {"word": word, "verdict": ruling.verdict.value}))
    if ruling.verdict is Verdict.ILLEGAL:
        _await(c, draft, "ruling", c.line("illegal", word=word, reason=_reason(c.script, ruling)))
    else:
        _stand(c, draft)
        c.note = explanation(c.script, word, ruling) if ruling.verdict is Verdict.DOUBTFUL else ""


def rule(judge: Judge, table: Table, word: str) -> Ruling:
    return judge.rule(word, [table.words[card] for card in table.visible])


def explanation(script: Script, word: str, ruling: Ruling) -> str:
    if ruling.verdict is Verdict.LEGAL:
        return script.line("verdict_legal", word=word)
    return script.line("note", word=word, reason=_reason(script, ruling))


def allow(c: Conversation, heard: Heard) -> None:
    if c.draft and c.draft.awaits == "ruling":
        _stand(c, c.draft)
    else:
        c.say(c.line("nothing_to_allow"))


def misheard(c: Conversation, heard: Heard) -> None:
    """Offer the next reading. A mishearing never costs the turn."""
    if not c.draft and not correctable(c.table):
        _nothing_to_correct(c)
    elif c.draft and c.draft.others:
        following = Draft(c.draft.others[0], c.draft.others[1:])
        if c.matter and c.matter.topic is Topic.CLUE:
            _ask(c, following)
        else:
            weigh(c, following)
    else:
        standing = c.table.clue
        draft = c.draft or Draft(Phrase(Intent.CLUE, number=standing.number if standing else None))
        _await(c, draft, "spelling", c.line("clue_again"))


def not_a_clue(c: Conversation, heard: Heard) -> None:
    if not c.draft and not correctable(c.table):
        _nothing_to_correct(c)
        return
    _withdraw(c)
    c.draft = c.matter = None
    c.say(c.line("clue_dropped"))


def how_spelled(c: Conversation, heard: Heard) -> None:
    word = c.table.clue.word if c.table.clue else c.draft.clue.word if c.draft else ""
    letters = c.script.listed(letter.upper() for letter in word if letter.isalnum())
    c.say(c.line("spelled", word=word, letters=letters) if word else c.line("no_clue"))


def _nothing_to_correct(c: Conversation) -> None:
    c.say(c.line("too_late" if c.table.clue else "no_clue"))


def _ask(c: Conversation, draft: Draft) -> None:
    assert draft.clue.number is not None
    c.draft = draft
    c.ask(Topic.CLUE, c.line("clue_unsure", word=draft.clue.word, number=c.script.number(draft.clue.number)))


def _stand(c: Conversation, draft: Draft) -> None:
    assert draft.clue.number is not None
    _withdraw(c)
    c.draft = Draft(draft.clue, draft.others)
    c.matter = Matter(Topic.READ_BACK, Stage.ASKED, FOR_A_CORRECTION)
    c.do(Play(Clue(draft.clue.word, draft.clue.number)))


def _await(c: Conversation, draft: Draft, answer: str, question: str) -> None:
    _withdraw(c)
    c.draft, c.matter = replace(draft, awaits=answer, prompt=question), None
    c.say(question)


def _withdraw(c: Conversation) -> None:
    c.note = ""
    if correctable(c.table):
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
