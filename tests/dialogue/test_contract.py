"""The phrases and events that outside programs rely on, by typed line, in both languages."""

import pytest

from tests.support.games import KEY, WORDS
from tests.support.table import FRENCH, Players

CLUE = {"en": "ocean, two", "fr": "océan, deux"}
YES = {"en": "yes", "fr": "oui"}
TOUCH = {"en": "touch {}", "fr": "touche {}"}
CARDS = {"en": WORDS, "fr": FRENCH}
both = pytest.mark.parametrize("code", ["en", "fr"])


def guessing(code, **choices):
    return Players(CLUE[code], language=code, **choices)


def facts(players):
    return [event for event in players.events if event["event"] != "say"]


@pytest.mark.parametrize(
    ("code", "line", "word", "number"),
    [
        *(("en", line, "ocean", 2) for line in ("ocean, two", "ocean 2", "clue ocean, two", "OCEAN, TWO!", "ocean: 2")),
        *(("en", line, "ocean", 2) for line in ("  Ocean,2 ", "um, ocean for two", "my clue is ocean, two")),
        ("en", "ocean, unlimited", "ocean", "unlimited"),
        ("en", "ocean, zero", "ocean", 0),
        ("en", "ocean 9", "ocean", 9),
        ("en", "eight, three", "eight", 3),
        ("en", "one, one", "one", 1),
        ("en", "X, one", "x", 1),
        ("en", "A, 1", "a", 1),
        ("en", "1984, two", "1984", 2),
        ("en", "Café, two", "café", 2),
        ("en", "cafe\u0301, two", "café", 2),
        *(("en", f"{word}, two", word, 2) for word in ("row", "well", "red", "pass", "touch", "clue", "undo", "foul")),
        ("en", "clue me, two", "me", 2),
        ("en", "k n i g h t, two", "knight", 2),
        ("en", "spelled kilo india tango echo three", "kite", 3),
        *(("fr", line, "océan", 2) for line in ("océan, deux", "indice océan, deux", "OCÉAN 2", "océan en deux")),
        ("fr", "océan, illimité", "océan", "unlimited"),
        ("fr", "ocean illimite", "ocean", "unlimited"),
        ("fr", "océan, zero", "océan", 0),
        ("fr", "deux, trois", "deux", 3),
        ("fr", "son, un", "son", 1),
    ],
)
def test_a_typed_clue_is_judged_and_stands(code, line, word, number):
    players = Players(language=code).type(line)
    assert [event["event"] for event in players.events] == ["judged", "clue", "say"]
    assert players.values("judged", "word") == [word]
    assert players.clues == [(word, number)]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        *(("en", line) for line in ("me too", "Me, too!", "which one", "nice one", "that's a good one", "no, two")),
        *(("en", line) for line in ("ocean", "two", "whale", "yes", "oh, I see", "why are you", "", "…", "x" * 5000)),
        *(("fr", line) for line in ("moi aussi", "encore un", "les deux", "baleine", "oui", "il en reste deux")),
    ],
)
def test_talk_is_no_clue(code, line):
    assert Players(language=code).type(line).events == []


@pytest.mark.parametrize(
    "word", ["whale", "WHALES", "ice cream", "ice-cream", "New York", "Lord of the Rings", "The Beatles", "U.S.A."]
)
def test_an_illegal_clue_is_judged_and_waits_for_a_ruling(word):
    players = Players().type(f"{word}, two")
    assert players.values("judged", "verdict") == ["illegal"]
    assert players.clues == [] and players.status.answers == ("foul", "allow", "no")


@pytest.mark.parametrize(
    ("rule", "word"), [("names", "New York"), ("names", "Zorb Latt"), ("compounds", "ice cream"), ("acronyms", "NASA")]
)
def test_a_house_rule_lets_its_kind_of_clue_stand(rule, word):
    assert Players(**{rule: True}).type(f"{word}, two").clues == [(word.lower(), 2)]


def test_the_substrings_rule_forbids_shared_letters():
    assert [Players(substrings=on).type("rag, two").clues for on in (False, True)] == [[("rag", 2)], []]


def test_a_typed_clue_that_sounds_like_a_card_needs_no_spelling():
    assert Players().type("wail, two").clues == [("wail", 2)]


@pytest.mark.parametrize(
    ("code", "line"), [("en", "whale"), ("en", "the whale"), *(("fr", f"{a}baleine") for a in ("", "la ", "une "))]
)
def test_a_bare_card_is_pointed_at_and_a_yes_touches_it(code, line):
    players, card = guessing(code).type(line), CARDS[code][0]
    assert facts(players) == [{"event": "point", "word": card}]
    assert facts(players.forget().type(YES[code])) == [{"event": "reveal", "word": card, "identity": "red"}]


@pytest.mark.parametrize(("code", "lines"), [("en", ("whale", "no", "yes")), ("fr", ("baleine", "non", "oui"))])
def test_a_no_drops_the_question(code, lines):
    assert guessing(code).type(*lines).revealed == []


@pytest.mark.parametrize(
    ("code", "line"),
    [
        *(("en", f"{okay}we {verb} whale") for okay in ("", "okay ") for verb in ("touch", "pick", "choose")),
        *(("en", line) for line in ("touch whale", "final answer whale", "Final answer: WHALE.", "lock in whale")),
        *(("en", line) for line in ("touch the whale", "touch row one, first card", "touch A1")),
        *(("fr", line) for line in ("touche baleine", "on touche baleine", "on choisit baleine", "touche la baleine")),
    ],
)
def test_a_touch_points_and_then_reveals(code, line):
    card = CARDS[code][0]
    assert facts(guessing(code).type(line)) == [
        {"event": "point", "word": card},
        {"event": "reveal", "word": card, "identity": "red"},
    ]


@pytest.mark.parametrize(
    ("code", "line"),
    [
        *(("en", f"{start} whale") for start in ("don't touch", "should we touch", "maybe", "I guess", "not")),
        *(("en", f"touch whale {end}") for end in ("or wave", "is risky", "maybe")),
        *(("fr", line) for line in ("ne touche pas baleine", "on touche pas baleine", "peut-être baleine")),
        ("fr", "est-ce qu'on touche baleine"),
    ],
)
def test_talk_about_a_card_does_nothing(code, line):
    assert guessing(code).type(line, YES[code]).events == []


@pytest.mark.parametrize(
    ("typed", "card"),
    [("chateau", "château"), ("coeur", "cœur"), ("arc en ciel", "arc-en-ciel"), ("l’etoile", "étoile")],
)
def test_accents_ligatures_and_hyphens_are_optional(typed, card):
    assert guessing("fr").type(f"touche {typed}").revealed == [card]


@pytest.mark.parametrize(
    ("code", "line"),
    [("en", "we pass"), ("en", "end turn"), ("en", "end our turn"), ("fr", "on passe"), ("fr", "fin du tour")],
)
def test_a_pass_ends_the_turn_but_only_after_a_guess(code, line):
    players = guessing(code).type(line)
    assert facts(players) == [] and len(players.said) == 1
    assert facts(players.type(TOUCH[code].format("piano")).forget().type(line)) == [{"event": "turn", "team": "blue"}]


@pytest.mark.parametrize(("code", "line"), [("en", "allow it"), ("fr", "accepté"), ("fr", "accepte")])
def test_an_allowed_clue_stands(code, line):
    assert facts(Players("piano 2", language=code).type(line)) == [{"event": "clue", "word": "piano", "number": 2}]


@pytest.mark.parametrize("clue", ["piano 2", "volcan 2"])
@pytest.mark.parametrize(("code", "foul", "cover"), [("en", "foul", "cover"), ("fr", "faute", "couvre")])
def test_a_foul_ends_the_turn_and_the_cover_needs_a_yes(code, foul, cover, clue):
    players, card = Players(clue, language=code).type(foul), CARDS[code][9]
    assert facts(players) == [{"event": "turn", "team": "blue"}]
    assert players.type(f"{cover} {card}").revealed == []
    assert facts(players.forget().type(YES[code])) == [{"event": "reveal", "word": card, "identity": "blue"}]
    assert players.type(CLUE[code]).table.clue and players.table.team == "blue"


@pytest.mark.parametrize(("code", "foul", "line"), [("en", "foul", "no cover"), ("fr", "faute", "on ne couvre rien")])
def test_a_penalty_cover_can_be_declined(code, foul, line):
    players = guessing(code).type(foul)
    assert players.table.penalty and not players.type(line).table.penalty


@pytest.mark.parametrize(("code", "line"), [("en", "undo"), ("fr", "annule")])
def test_undo_needs_a_yes_and_gives_the_turn_back(code, line):
    players = guessing(code).type(TOUCH[code].format("dragon")).forget().type(line)
    assert facts(players) == []
    assert players.type(YES[code]).values("turn", "team") == ["red"]
    assert not any(players.table.covered) and players.table.seen[20] == "bystander"


@both
def test_the_last_agent_wins(code):
    players = Players("volcan 0", language=code).type(*map(TOUCH[code].format, CARDS[code][:9]))
    assert facts(players)[-1] == {"event": "over", "winner": "red"}


@both
def test_the_assassin_loses_with_no_change_of_turn(code):
    assert facts(guessing(code).type(TOUCH[code].format(CARDS[code][24])))[1:] == [
        {"event": "reveal", "word": CARDS[code][24], "identity": "assassin"},
        {"event": "over", "winner": "blue"},
    ]


def test_the_colour_with_nine_starts():
    players = Players("ocean 1", key=KEY.translate(str.maketrans("RB", "BR"))).type("touch whale", "touch wave")
    assert players.opening[0].startswith("Blue") and players.values("turn", "team") == ["red"]


@pytest.mark.parametrize(
    "card", ["Ice Cream", "PASS", "no", "undo", "two", "{team}", "<b>x</b>", "AT&T", "100%s", "{" + "0}"]
)
def test_any_card_can_be_touched_and_is_spelled_as_dealt(card):
    players = Players("ocean, two", words=[card, *WORDS[1:]]).type("what words are left", f"touch {card}")
    assert players.values("point", "word") == players.revealed == [card]
    assert card in players.said[0]
