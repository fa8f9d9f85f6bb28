"""Decisions on scores that the models give only now and then."""

import pytest

from tests.support.games import WORDS
from tests.support.table import language
from voice_game.language.commands import Intent
from voice_game.language.phrases import Expected, Phrase
from voice_game.recognition.evidence import Scored, Scores
from voice_game.understanding.scores import Candidate, decide, weigh

GUESSING = Expected(tuple(WORDS), frozenset({Intent.TOUCH, Intent.PASS, Intent.YES}), asked=frozenset({Intent.YES}))
MOVES = [
    (Phrase(Intent.TOUCH, cards=(0,)), f"touch {WORDS[0]}"),
    (Phrase(Intent.PASS), "we pass"),
    (Phrase(Intent.YES), "yeah"),
]


def weighed(phrase, text, scores):
    return decide("", [Candidate(phrase, text, scores), Candidate(None, "murmur", (-9.0, -9.0))], GUESSING, 0)


@pytest.mark.parametrize(("phrase", "text"), MOVES)
def test_a_costly_move_needs_both_opinions(phrase, text):
    assert weighed(phrase, text, (-3.0, -0.1)).sure
    assert not weighed(phrase, text, (-12.0, -0.1)).sure
    assert not weighed(phrase, text, (-0.1, -12.0)).sure
    assert weighed(phrase, text, (-20.0, -0.1)).readings == ()


@pytest.mark.parametrize("rival", [(Phrase(Intent.NO), "no"), (None, "hair")])
@pytest.mark.parametrize("scores", [(-2.0, -6.0), (-9.0, -1.0)])
def test_a_yes_is_asked_about_if_either_opinion_would_as_soon_hear_something_else(rival, scores):
    yes = Candidate(Phrase(Intent.YES), "yeah", (-2.5, -0.5))
    assert decide("", [yes, Candidate(*rival, (-12.0, -12.0))], GUESSING, 0).sure
    heard = decide("", [yes, Candidate(*rival, scores)], GUESSING, 0)
    assert heard.readings[0] == yes.phrase and not heard.sure
    assert not (heard.likely and rival[0])


@pytest.mark.parametrize(("transcript", "sure"), [("Tuch wale", True), ("touchwhale hang on", False)])
def test_a_touch_is_asked_about_if_one_opinion_heard_more_words(transcript, sure):
    scored = [Scored(*MOVES[0], (-4.0, -0.1)), Scored(None, transcript, (-3.0, -9.0))]
    evidence = Scores([transcript, MOVES[0][1]], -3.0, scored, 2.0, 25.0, False, None)
    assert weigh(evidence, language().grammar, GUESSING)[0].sure is sure


def test_in_loud_noise_a_yes_needs_a_longer_lead_or_a_second_saying():
    candidates = [Candidate(Phrase(Intent.YES), "yeah", (-4.0, -2.0)), Candidate(None, "hand", (-11.0, -9.0))]
    assert decide("", candidates, GUESSING, 0).sure
    heard = decide("", candidates, GUESSING, 1)
    assert heard.likely and not heard.sure
