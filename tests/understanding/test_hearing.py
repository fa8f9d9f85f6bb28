"""The real models on synthetic speech, through the code that the microphone feeds."""

import gc
import inspect
from functools import cache

import numpy as np
import pytest

from tests.support.games import WORDS
from tests.support.speech import VOICES, from_seat, say, silence, talk
from tests.support.table import Players, language
from voice_game.audio.samples import RATE
from voice_game.audio.vad import BLOCK
from voice_game.language.phrases import Heard
from voice_game.recognition import engines
from voice_game.recognition.onnx.lexicon import Lexicon
from voice_game.storage import settings

SENTENCE = "I went to the shop this morning and it was closed"


@cache
def recogniser(code):
    return engines.load(language(code).pack, language(code).grammar, settings.defaults())


def table(*lines, **choices):
    players = Players(*lines, recogniser=recogniser(choices.get("language", "en")), **choices)
    recogniser(choices.get("language", "en")).allow(players.referee.dealer.language.judge.several_word_clues())
    return players


def guessing(**choices):
    return table("ocean, three", **choices)


def hear(players, *parts, voice="rms"):
    """Say these, with silence before them, and after them for as long as the referee needs."""
    sounds = [part if isinstance(part, np.ndarray) else talk(part, voice=voice) for part in (1, *parts, 0.5)]
    players.simulation.listen(np.concatenate(sounds))
    while players.referee.dialogue.unsettled:
        players.simulation.listen(silence(0.5))
    return players


def seated(text, voice="awb"):
    """Of flite's voices, only awb and slt are far enough apart to be plainly two people."""
    return from_seat(say(text, voice), VOICES.index(voice))


def reply(players, text, voice="rms"):
    """Speak as soon as the referee listens again."""
    while players.referee.dialogue.busy:
        players.simulation.listen(silence(0.1))
    players.simulation.listen(talk(0.2, text, 0.8, voice=voice))
    return players


def until_it_speaks(players, *parts):
    players.simulation.add_echo(talk(1, SENTENCE, voice="rms"))
    players.simulation.listen(talk(1, *parts, voice="rms"))
    for _ in range(100):
        if players.referee.playback.speaking:
            break
        players.simulation.listen(silence(BLOCK / RATE))
    return players


@pytest.mark.parametrize("voice", VOICES)
def test_touch_piano(voice):
    assert hear(guessing(), "touch piano", voice=voice).revealed == ["piano"]


@pytest.mark.parametrize("voice", VOICES)
def test_animal_three(voice):
    assert hear(table(), "animal, three", voice=voice).clues == [("animal", 3)]


def test_piano_then_yes():
    players = hear(guessing(), "piano")
    assert (players.said, players.revealed) == (["Piano?"], [])
    assert hear(players, "yes").revealed == ["piano"]


def test_we_pass():
    assert hear(table("ocean, two", "touch whale"), "we pass").values("turn", "team") == ["blue"]


@pytest.mark.parametrize(
    "line",
    [
        "don't touch piano",
        "should we touch piano?",
        "maybe piano",
        "I guess piano",
        "touch piano and we lose",
        "if we touch piano it is over",
        "banana",
        SENTENCE,
    ],
)
def test_talk_while_guessing_is_left_alone(line):
    assert hear(guessing(), line).events == []


@pytest.mark.parametrize(
    "line", ["me too", "which one", "nice one", "I only need two", "I'm hoping to", "piano", SENTENCE]
)
def test_talk_is_no_clue(line):
    assert hear(table(), line).events == []


@pytest.mark.parametrize(
    "line", ["um, touch piano", "okay so we touch piano", "touch piano please", "touch the pianos"]
)
def test_fillers_and_plurals(line):
    assert hear(guessing(), line).revealed == ["piano"]


@pytest.mark.parametrize("gap", [0.3, 0.5, 1.0])
def test_a_touch_right_after_someone_elses_sentence_stands_by_itself(gap):
    assert hear(guessing(), seated(SENTENCE, "slt"), gap, seated("touch piano")).revealed == ["piano"]


@pytest.mark.parametrize("gap", [0.6, 1.0])
def test_a_touch_right_after_the_same_persons_sentence_becomes_a_question(gap):
    players = hear(guessing(), SENTENCE, gap, "touch piano")
    assert (players.said, players.revealed) == (["Touch piano?"], [])


def test_a_clue_stands_after_someone_elses_sentence_and_is_asked_about_after_ones_own():
    assert hear(table(), seated(SENTENCE, "slt"), 0.6, seated("winter, two")).clues == [("winter", 2)]
    players = hear(table(), SENTENCE, 0.6, "ocean, two")
    assert (players.said, players.clues) == (["Ocean, two?"], [])
    assert hear(players, "yes").clues == [("ocean", 2)]


def test_a_clue_in_the_middle_of_talk_needs_a_pause_or_a_yes():
    talking = say(SENTENCE, "slt"), 0.6, say("what a shame that is", "slt"), 2
    players = hear(table(), *talking, "animal nine")
    assert (players.said, players.clues) == (["Animal, nine?"], [])
    assert hear(table(), *talking, "animal", 0.25, "nine").clues == [("animal", 9)]


def after_a_touch(words, gap, voice="slt"):
    """With the referee's own echo. The longer gap puts the words over its read-back."""
    players = guessing()
    players.simulation.add_echo(talk(1, SENTENCE, voice="rms"))
    return hear(players, seated("touch piano"), gap, seated(words, voice))


@pytest.mark.parametrize("gap", [0.8, 1.6])
def test_someone_elses_remark_lets_a_touch_go_on(gap):
    assert after_a_touch("this is so exciting", gap).revealed == ["piano"]


@pytest.mark.parametrize("gap", [0.4, 0.8, 1.6])
@pytest.mark.parametrize("words", ["no", "that is a bad idea", "what about the castle", "marmalade"])
def test_an_objection_another_card_or_one_strange_word_stops_it(words, gap):
    assert after_a_touch(words, gap).revealed == []


def test_the_movers_own_words_stop_it():
    assert after_a_touch("and then we lose", 0.4, voice="awb").revealed == []


def test_please_after_a_pause_does_not_call_a_touch_off():
    assert hear(guessing(), "touch piano", 0.4, "please").revealed == ["piano"]


def test_okay_before_a_pause_does_not_turn_a_touch_into_a_question():
    assert hear(guessing(), "okay", 0.5, "we pick piano").revealed == ["piano"]


def test_a_word_that_only_looks_like_a_plural_is_a_likely_clue():
    lexicon = Lexicon(language("en").pack)
    assert lexicon.prior("news", False) > lexicon.prior("cats", False) + 3


def test_whisper_base_hears_a_touch():
    chosen = settings.defaults().changed({"whisper": "base", "engine": "whisper"}, "the test")
    small_computer = engines.load(language("en").pack, language("en").grammar, chosen)
    assert hear(Players("ocean, three", recogniser=small_computer), "touch piano").revealed == ["piano"]


@pytest.mark.parametrize("gap", [0.4, 1.2])
def test_touch_pause_piano(gap):
    assert hear(guessing(), "touch", gap, "piano").revealed == ["piano"]


@pytest.mark.parametrize("gap", [0.4, 1.0, 2.0])
def test_dont_pause_touch_piano(gap):
    assert hear(guessing(), "don't", gap, "touch piano").events == []


@pytest.mark.parametrize("gap", [0.5, 2.0])
def test_ocean_pause_three(gap):
    assert hear(table(), "ocean", gap, "three").clues == [("ocean", 3)]


def test_touch_piano_no_forest():
    assert hear(guessing(), "touch piano", 0.4, "no, forest").revealed == ["forest"]


@pytest.mark.parametrize("gap", [0.4, 0.9, 1.7])
def test_touch_piano_pause_and_we_lose(gap):
    assert hear(guessing(), "touch piano", gap, "and we lose the game").revealed == []


def test_no_shouted_over_the_read_back():
    players = guessing()
    # The referee learns the room while it speaks.
    hear(players, "score")
    hear(until_it_speaks(players, "touch piano").forget(), say("no!", "slt") * 1.5)
    assert players.revealed == []


@pytest.mark.parametrize("objection", ["no", "wait", "yes, but"])
def test_an_objection_in_the_beat(objection):
    players = reply(until_it_speaks(guessing(), "touch piano"), objection)
    assert players.values("point", "word") == ["piano"]
    assert hear(players).revealed == []


def test_the_second_of_two_cards_is_asked_about_only_if_the_first_was_right():
    right, wrong = hear(guessing(), "touch piano and forest"), hear(guessing(), "touch forest and piano")
    assert (right.revealed, right.said[-1]) == (["piano"], "Touch forest?")
    assert (wrong.revealed, wrong.values("point", "word")) == (["forest"], ["forest"])


def test_touch_ice_cream():
    assert hear(guessing(words=["ice cream", *WORDS[1:]]), "touch ice cream").revealed == ["ice cream"]


def test_touch_row_one_third_card():
    assert hear(guessing(), "touch row one, third card").revealed == ["piano"]


def test_chatter_that_never_stops_turns_a_touch_into_a_question():
    players = until_it_speaks(guessing(), "touch piano")
    while players.referee.playback.speaking:
        players.simulation.listen(silence(0.1))
    players.simulation.listen(np.tile(say(SENTENCE, "slt") + np.resize(say(SENTENCE, "awb"), len(say(SENTENCE))), 3))
    assert (players.said[:2], players.revealed) == (["Piano…", "Touch piano?"], [])


def test_music_that_never_stops_holds_nothing_up():
    seconds = np.arange(8 * RATE) / RATE
    pitch = 220 * 2 ** (np.array([0, 4, 7, 12])[(seconds * 4).astype(int) % 4] / 12)
    music = sum(np.sin(2 * np.pi * n * pitch * seconds) / n for n in (1, 2, 3)) * 0.02
    speech = talk(2, "touch piano", voice="rms")
    assert hear(guessing(), (music + np.pad(speech, (0, len(music) - len(speech)))).astype("f")).revealed == ["piano"]


@pytest.mark.parametrize("gain", [0.01, 12])
def test_a_quiet_or_clipping_microphone(gain):
    players = guessing()
    players.simulation.listen(np.clip(talk(1, "touch piano", 4, voice="rms") * gain, -1, 1))
    assert players.revealed == ["piano"]


def test_a_long_monologue_leaves_no_backlog_and_no_sound_behind(monkeypatch):
    # The very same words twice would be an attempt to be heard.
    sentences = [f"we drove for {n} hours and then for {n + 30} more" for n in range(11, 21)]
    players, breath = guessing(), talk(*sentences, 0.5)
    players.simulation.listen(breath)
    # The models keep nothing between utterances, so the rest of the three minutes only counts what they would be given.
    given = []
    listener = players.referee.hearing.listener

    def understand(audio, *_, **__):
        given.append(len(audio))
        return Heard(f"{SENTENCE} on day {len(given)}")

    monkeypatch.setattr(listener, "_understand", understand)
    for _ in range(180 * RATE // len(breath)):
        players.simulation.listen(breath)
    monkeypatch.undo()
    assert max(given) < 7 * RATE
    # The echo canceller's tables count too, and are as large as a quarter of a minute of sound.
    assert sound_held_by(players.referee.hearing) < 30 * RATE
    assert players.events == []
    assert hear(players, 2, "touch piano").revealed == ["piano"]


def sound_held_by(ear):
    """The number of samples that the ear can reach, its models aside."""
    seen, waiting, samples = {id(ear.listener.recogniser), id(language().tagger)}, [ear], 0
    while waiting:
        if id(thing := waiting.pop()) not in seen and not (callable(thing) or inspect.ismodule(thing)):
            seen.add(id(thing))
            samples += thing.size if isinstance(thing, np.ndarray) else 0
            waiting += gc.get_referents(thing)
    return samples


def test_no_to_a_clue_offers_the_next_reading():
    players = reply(until_it_speaks(table(), "winter, two"), "no")
    first, second = players.said[:2]
    assert first == "Winter, two."
    assert second != first
    assert second.endswith(", two?")


def test_waves_two_then_foul():
    players = hear(table(), "waves, two")
    assert players.values("judged", "word", "verdict") == [("waves", "illegal")]
    assert hear(players, "that's a foul").values("turn", "team") == ["blue"]
    assert hear(hear(players, "cover pepper"), "yes").revealed == ["pepper"]


def test_waves_two_then_allow_it():
    assert hear(hear(table(), "waves, two"), "allow it").clues == [("waves", 2)]


def test_a_clue_spelled_in_the_nato_alphabet():
    players = hear(table("ocean, two", "wrong clue"), "tango, india, delta, echo")
    assert players.clues == [("tide", 2)]
    assert hear(players.forget(), "how is it spelled?").said == ["Tide: T, I, D, E."]


def test_new_york_two_with_names_allowed():
    assert hear(table(names=True), "New York, two").clues == [("new york", 2)]


def test_undo_then_yes():
    assert hear(hear(table("ocean, two", "touch island"), "undo"), "yes").table.winner is None


def test_stop_listening_and_start_listening():
    players = hear(hear(guessing(), "stop listening"), "touch piano")
    assert players.revealed == []
    assert hear(hear(players, "start listening"), "touch piano").revealed == ["piano"]


def test_start_listening_is_not_taken_for_its_opposite():
    assert hear(hear(guessing(), "start listening"), "touch piano").revealed == ["piano"]


def test_the_co_operative_cover():
    players = table("ocean, one", "touch forest", mode="coop")
    assert hear(hear(players, "cover pepper"), "yes").revealed == ["pepper"]


def test_turn_the_hourglass():
    assert hear(guessing(mode="three"), "turn the hourglass").status.hourglass


@pytest.mark.parametrize(
    ("question", "answer"),
    [("what words are left", "whale"), ("what were our clues", "ocean"), ("explain the rules", "spymaster")],
)
def test_questions_about_the_game(question, answer):
    assert answer in hear(guessing(), question).said[0]


def test_new_game_after_a_win():
    (words,) = hear(table("ocean, two", "touch island"), "new game").values("deal", "words")
    assert not set(words) & set(WORDS)


def test_real_cards_read_aloud_and_mended():
    players = hear(table(deal=False, cards="real"), "apple, river, castle, doctor, tiger")
    assert players.status.layout[:5] == ("apple", "river", "castle", "doctor", "tiger")
    hear(players, "garden", 0.45, "window", 1.0, "monkey")
    assert players.status.layout[5:9] == ("garden", "window", "monkey", "")
    assert hear(players, "row one, third card is engine").status.layout[2] == "engine"


def test_the_same_sound_gives_the_same_events():
    assert hear(table(), "banana, three").events == hear(table(), "banana, three").events != []


def test_touche_piano():
    players = hear(table("océan, deux", language="fr"), "je choisis le piano", voice="fr")
    assert players.values("point", "word") == ["piano"]


def test_ne_touche_pas_piano():
    assert hear(table("océan, deux", language="fr"), "ne touche pas le piano", voice="fr").events == []


def test_were_going_with_piano():
    players = hear(guessing(), "we're going with piano")
    assert players.values("point", "word") == ["piano"] and players.said


def test_your_clue_is_animal_for_three_cards():
    assert hear(table(), "your clue is animal for three cards").clues == [("animal", 3)]


def test_how_many_guesses_do_we_have():
    assert hear(guessing(), "how many guesses do we have").said == ["Four guesses left."]


def test_i_would_go_with_piano():
    assert hear(guessing(), "I would go with piano").revealed == []
