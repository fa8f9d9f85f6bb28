"""Speech in the player's own words: a transcript gives the wording, and scoring finds the card or clue word in it."""

from dataclasses import replace

from voice_game.language.commands import CLUES, Cost, Intent
from voice_game.language.language import Language
from voice_game.language.phrases import Expected, Heard
from voice_game.recognition.evidence import Scores
from voice_game.text import words_of
from voice_game.understanding import scores, wordings
from voice_game.understanding.wordings import Wording

# Many words sound like "sure" or "okay", so such a yes must score this for each of its words, in every opinion.
CLEAR_YES = -1.0
# Far more talk reaches the microphone than the keyboard, so the referee speaks up unasked only from this chance.
UNPROMPTED = 0.85


def worth_a_look(evidence: Scores, language: Language, expected: Expected, heard: Heard) -> bool:
    """Whether a transcript may say more than the pack's phrase did, if there was one."""
    several = heard.readings and " " in heard.phrase.word and heard.phrase.word not in language.long_names
    found = (several or not heard.sure) and not heard.noise and _wordings(evidence, language, expected)
    return bool(found and any(found))


def weigh(evidence: Scores, language: Language, expected: Expected) -> Heard | None:
    found = _wordings(evidence, language, expected)
    # The last opinion is the best.
    wording = next(filter(None, reversed(found)))
    phrase, agreed = wording.phrase, all(other and _alike(other, wording) for other in found)
    plain_move = wording.sure and phrase.intent in (Intent.TOUCH, Intent.CLUE)
    if not (plain_move or (agreed and (wording.chance >= UNPROMPTED or phrase.intent in expected.asked))):
        return None
    # A card in a sentence has the context that a lone word lacks, and is weighed as a touch is.
    intent = Intent.TOUCH if "{card}" in wording.pattern else phrase.intent
    only = Expected(expected.cards, frozenset({intent}), asked=expected.asked & {intent})
    scored = evidence.fill(wording.pattern, intent)
    heard = scores.weigh(evidence._replace(scored=scored), language.grammar, only)[0]
    if heard.intent is not intent:
        return None
    sure = heard.sure and wording.sure and phrase.intent in expected.fitting | expected.misplaced
    if phrase.intent.command.cost is Cost.CARD_OR_TURN:
        sure = sure and all(other and other.sure and other.phrase.cards == heard.phrase.cards for other in found)
    if phrase.intent is Intent.YES:
        least = min(min(one.scores) for one in scored if one.phrase == heard.phrase)
        sure = sure and least > CLEAR_YES * len(wording.pattern)
    readings = tuple(replace(one, intent=phrase.intent) for one in heard.readings if one.intent is intent)
    return replace(heard, readings=readings, sure=sure)


def doubted(evidence: Scores, language: Language, expected: Expected, heard: Heard) -> bool:
    """Whether one of the pack's phrases was said as a question, or is more often talk than a clue."""
    if heard.intent is None or language.tagger is None or not wordings.is_move(heard.intent):
        return False
    if heard.intent is Intent.CLUE:
        # "Beer too": no opinion wrote a number, and the words are those of talk.
        numbered = any(map(language.grammar.written_number, words_of(" ".join([heard.text, *evidence.transcripts]))))
        return not numbered and wordings.read(language, heard.text.rstrip("?"), expected) is None
    return heard.intent.command.cost is Cost.CARD_OR_TURN and all(text.endswith("?") for text in evidence.transcripts)


def _wordings(evidence: Scores, language: Language, expected: Expected) -> list[Wording | None]:
    return [_wording(text, language, expected) for text in evidence.transcripts]


def _wording(text: str, language: Language, expected: Expected) -> Wording | None:
    """None also for what has been weighed already: one of the pack's phrases, or a slot with no words around it."""
    grammar, wording = language.grammar, wordings.read(language, text, expected)
    if wording is None or grammar.invented(text):
        return None
    phrase, known = wording.phrase, grammar.parse(text, expected)
    bare = all(word[0] == "{" or grammar.filler(word) for word in wording.pattern) and wording.pattern[-1][0] == "{"
    new_clue = phrase.intent in CLUES and (
        phrase.intent not in expected.fitting or grammar.everyday(phrase.word, phrase.number)
    )
    unnamed = phrase.intent is not Intent.TOUCH and "{card}" in wording.pattern and not phrase.cards
    # One word may be a card, or the first half of a clue.
    lone = len(wording.pattern) == 1 and phrase.intent not in expected.asked
    return None if lone or (known and " " not in known.word) or (bare and not new_clue) or unnamed else wording


def _alike(one: Wording, other: Wording) -> bool:
    proposals = {one.phrase.intent, other.phrase.intent} <= {Intent.TOUCH, Intent.POINT}
    return proposals or one.phrase.intent is other.phrase.intent
