"""The rebuilt models give the scores that the search relies on."""

import shutil
from functools import cache

import numpy as np
import pytest

from tests.speech import talk
from voice_game import models
from voice_game.errors import UserError
from voice_game.hearing import rebuilt, window
from voice_game.hearing.networks import FORGOTTEN, Network, Unwanted


@cache
def network(name="whisper-base"):
    return Network(models.folder(name, ""), "en")


def speech(text="touch the piano"):
    audio = talk(0.3, text, 0.3, voice="rms")
    return audio * np.float32(window.LEVEL / audio.std())


def scores_along(sound, text):
    """The log-probability of each token of the text, and of ending there."""
    listening, tokens = network().listen(sound, "", None), (*network().tokens([text])[0], network().end)
    return np.array([listening.following([tokens[:n]])[0][token] for n, token in enumerate(tokens)])


def without_stand_ins(audio, length):
    model = network().model
    none = {name: part[..., :0] if "mask" in name else part[:, :0] for name, part in model.silence.items()}
    outputs = model.encoder.run(None, {"features": window.features(audio, length)[None], **none})
    return dict(zip((output.name for output in model.encoder.get_outputs()), outputs, strict=True))


@pytest.mark.parametrize("text", ["Piano.", "Touch the piano."])
def test_the_standing_silence_brings_a_short_window_close_to_the_whole_one(text):
    audio = speech(text)
    sounds = without_stand_ins(audio, window.WHOLE), without_stand_ins(audio, 0), network().encode(audio)
    whole, short, standing = (scores_along(sound, text) for sound in sounds)
    assert abs(standing - whole).sum() < abs(short - whole).sum() / 2


@pytest.mark.parametrize("name", ["moonshine-base", "whisper-base"])
def test_a_hypothesis_scores_the_same_alone_in_a_batch_and_recalled(name):
    sound = network(name).encode(speech())
    touch, *others = (tuple(tokens[:1]) for tokens in network(name).tokens(["touch", "whale", "ocean", "no"]))
    alone, batch = (network(name).listen(sound, "", None) for _ in range(2))
    (scores,) = alone.following([touch])
    likely = scores > FORGOTTEN
    assert batch.following([*others, touch])[-1][likely] == pytest.approx(scores[likely], abs=0.5)
    assert (alone.following([touch])[0][likely] == scores[likely]).all()


def test_listening_stops_once_it_is_not_wanted():
    wanted = iter([True, False])
    listening = network().listen(network().encode(speech()), "", lambda: next(wanted))
    with pytest.raises(Unwanted):
        listening.following([tuple(network().tokens(["touch"])[0])])


@pytest.mark.parametrize("file", ["embedding", "decoder.weights", "silence.npz"])
def test_a_rebuilt_model_that_was_cut_short_is_refused(tmp_path, file):
    folder = models.folder("moonshine-base", "")
    shutil.copytree(rebuilt.prepare(folder), tmp_path / rebuilt.BUILD)
    for name in ("config.json", "tokenizer.json"):
        shutil.copy(folder / name, tmp_path)
    with (tmp_path / rebuilt.BUILD / file).open("r+b") as content:
        content.truncate(10)
    with pytest.raises(UserError, match="is damaged"):
        Network(tmp_path, "en")
