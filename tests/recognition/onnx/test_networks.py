"""The rebuilt models give the published models' scores, in the form that the search relies on."""

import ast
import json
import shutil
from functools import cache
from pathlib import Path

import numpy as np
import onnxruntime
import pytest
import soundfile

from tests.support.speech import talk
from voice_game.errors import UserError
from voice_game.recognition.onnx import networks, rebuilt_model, whisper_window
from voice_game.recognition.onnx.networks import FORGOTTEN, MARGIN, DamagedModel, Network, Unwanted
from voice_game.storage import models
from voice_game.storage.models import store
from voice_game.storage.models.pinned import pinned

# Written by scripts/whisper_reference.py.
REFERENCE = Path(__file__).parent / "whisper_reference"
# The mean and the largest error allowed, in nats: from 8-bit products alone, and with the standing silence too.
ROUNDED, AS_PLAYED = (0.25, 1.0), (0.5, 3.0)


@cache
def network(name="whisper-base", language="en"):
    return Network.load(name, language, "")


def speech(text="touch the piano"):
    audio = talk(0.3, text, 0.3, voice="rms")
    return audio * np.float32(whisper_window.LEVEL / audio.std())


def scores_along(sound, text):
    """The log-probability of each token of the text, and of ending there."""
    listening, tokens = network().listen(sound, "", None), (*network().tokens([text])[0], network().end)
    return np.array([listening.following([tokens[:n]])[0][token] for n, token in enumerate(tokens)])


def without_stand_ins(audio, length, name="whisper-base"):
    model = network(name).model
    none = {name: part[..., :0] if "mask" in name else part[:, :0] for name, part in model.silence.items()}
    outputs = model.encoder.run(None, {"features": whisper_window.features(audio, length)[None], **none})
    return dict(zip((output.name for output in model.encoder.get_outputs()), outputs, strict=True))


def clip():
    return soundfile.read(REFERENCE / "touch the piano.flac", dtype="float32")[0]


def errors(listening, tokens, expected):
    """The mean and largest distance from the `expected` scores, which are by token for each step along `tokens`."""
    steps = [listening.following([tuple(tokens[:n])])[0] for n in range(len(tokens) + 1)]
    pairs = zip(steps, expected, strict=True)
    each = [abs(step[int(token)] - score) for step, scores in pairs for token, score in scores.items()]
    return np.array([np.mean(each), max(each)])


@pytest.mark.parametrize("name", [name for name, model in pinned().items() if model.engine == "whisper"])
def test_the_rebuilt_whisper_scores_as_the_published_one(name):
    sounds = without_stand_ins(clip(), whisper_window.WHOLE, name), network(name).encode(clip())
    for case in map(json.loads, (REFERENCE / f"{name}.jsonl").read_text(encoding="utf-8").splitlines()):
        assert case["revision"] == pinned()[name].revision
        whisper = network(name, case["language"])
        assert whisper.tokens([case["text"]]) == [case["tokens"]]
        for sound, allowed in zip(sounds, (ROUNDED, AS_PLAYED), strict=True):
            found = errors(whisper.listen(sound, case["context"], None), case["tokens"], case["scores"])
            np.testing.assert_array_less(found, allowed, case["text"])


def published_moonshine(audio, tokens):
    """The log-probabilities after each of the tokens, from the downloaded graphs as they are."""
    folder = models.folder("moonshine-base", "")
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    encoder, decoder = (
        onnxruntime.InferenceSession(folder / "onnx" / file, providers=["CPUExecutionProvider"])
        for file in ("encoder_model.onnx", "decoder_model_merged_quantized.onnx")
    )
    (sound,) = encoder.run(None, {"input_values": audio[None]})
    heads = config["decoder_num_attention_heads"]
    empty = np.zeros((1, heads, 0, config["hidden_size"] // heads), np.float32)
    feed = {entry.name: empty for entry in decoder.get_inputs()} | {
        "input_ids": np.array([[config["decoder_start_token_id"], *tokens]], np.int64),
        "encoder_hidden_states": sound,
        "use_cache_branch": np.array([False]),
    }
    logits = decoder.run(["logits"], feed)[0][0]
    return logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)


@pytest.mark.parametrize("text", ["Touch the piano.", "Much for a banana, two."])
def test_the_rebuilt_moonshine_scores_as_the_published_one(text):
    moonshine = network("moonshine-base")
    (tokens,) = moonshine.tokens([text])
    steps = zip(published_moonshine(np.pad(clip(), MARGIN), tokens), [*tokens, moonshine.end], strict=True)
    expected = [{token: step[token] for token in [*step.argsort()[-5:], own]} for step, own in steps]
    found = errors(moonshine.listen(moonshine.encode(clip()), "", None), tokens, expected)
    np.testing.assert_array_less(found, ROUNDED)


@pytest.mark.parametrize("text", ["Piano.", "Touch the piano."])
def test_the_standing_silence_brings_a_short_window_close_to_the_whole_one(text):
    audio = speech(text)
    sounds = without_stand_ins(audio, whisper_window.WHOLE), without_stand_ins(audio, 0), network().encode(audio)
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
def test_a_rebuilt_model_that_was_cut_short_is_refused_and_rebuilt(tmp_path, monkeypatch, file):
    whole = rebuilt_model.prepare("moonshine-base", "")
    cut = shutil.copytree(whole, tmp_path / "cut")
    with (cut / file).open("r+b") as content:
        content.truncate(10)
    with pytest.raises(DamagedModel, match="is damaged"):
        Network(cut, "en")
    monkeypatch.setattr(networks, "prepare", lambda name, setting, afresh=False: whole if afresh else cut)
    assert Network.load("moonshine-base", "en", "").tokens(["touch"]) == network("moonshine-base").tokens(["touch"])


def test_a_language_that_whisper_lacks_is_named_and_nothing_is_mended(monkeypatch):
    network()
    monkeypatch.setattr(store, "mend", lambda *_: pytest.fail("The model was taken for damaged."))
    with pytest.raises(UserError, match=r'^Whisper does not know the language "eo".*--engine vosk'):
        Network.load("whisper-base", "eo", "")


def test_all_the_code_that_builds_a_model_is_in_its_key(monkeypatch):
    monkeypatch.setattr(models, "rebuilt", lambda name, setting, code, *_: code)
    code, folder = rebuilt_model.prepare("whisper-base", ""), Path(rebuilt_model.__file__).parent
    assert Path(rebuilt_model.__file__).read_bytes() in code
    imports = [node for node in ast.walk(ast.parse(code)) if isinstance(node, ast.ImportFrom)]
    names = {f"{node.module}.{alias.name}" for node in imports for alias in node.names} | {
        node.module for node in imports
    }
    used = [file for file in folder.glob("*.py") if f"{rebuilt_model.__package__}.{file.stem}" in names]
    assert {file.stem for file in used if file.read_bytes() not in code} <= {"free_memory"}
