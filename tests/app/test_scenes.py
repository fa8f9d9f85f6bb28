"""Reading scenes and deal files, and what typed lines can do to a game."""

import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.games import KEY, QUICK, WORDS
from tests.support.table import Players
from voice_game.app import replay
from voice_game.app.scenes import read_deal, read_scenes
from voice_game.errors import UserError

SCENE = {"id": "whale", "words": WORDS, "key": KEY}
values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(st.characters(), max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(max_size=3), inner, max_size=2),
    max_leaves=4,
)


def written(folder, text, encoding="utf-8"):
    path = folder / "scenes.jsonl"
    path.write_bytes(text.encode(encoding))
    return path


def test_a_scene_needs_only_words_and_a_key_and_unknown_fields_are_ignored(tmp_path):
    full = {**SCENE, "language": "fr", "mode": "coop", "typed": ["a\u2028b"], "audio": "in/a.flac", "expect": [None]}
    lines = [json.dumps({"words": WORDS, "key": KEY}), " ", json.dumps(full, ensure_ascii=False), ""]
    bare, scene = read_scenes(written(tmp_path, "\ufeff" + "\r\n".join(lines)))
    assert (bare.id, bare.deal.mode, bare.typed, bare.audio) == (1, "teams", (), None)
    assert (scene.id, scene.language, scene.deal.mode, scene.typed) == ("whale", "fr", "coop", ("a\u2028b",))
    assert scene.audio == tmp_path / "in" / "a.flac"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_keeps_its_accents(tmp_path, encoding):
    path = written(tmp_path, json.dumps({**SCENE, "words": ["café", *WORDS[1:]]}, ensure_ascii=False), encoding)
    assert read_deal(path).deal.words[0] == read_scenes(path)[0].deal.words[0] == "café"


def test_a_deal_file_may_take_many_lines(tmp_path):
    assert read_deal(written(tmp_path, json.dumps(SCENE, indent=2))).deal.words == tuple(WORDS)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (json.dumps(SCENE)[:-1], "not valid JSON"),
        ("[" * 100_000, "not valid JSON"),
        (json.dumps([SCENE]), "JSON object"),
        (json.dumps({**SCENE, "words": WORDS[1:]}), '"words"'),
        (json.dumps({**SCENE, "words": ["Wave", *WORDS[1:]]}), "twice"),
        (json.dumps({**SCENE, "key": KEY[:-1] + "R"}), '"key"'),
        (json.dumps({**SCENE, "mode": "duet"}), '"mode"'),
        (json.dumps({**SCENE, "typed": "ocean, two"}), '"typed"'),
        (json.dumps({**SCENE, "audio": 3}), '"audio"'),
        (json.dumps({**SCENE, "id": float("nan")}), '"id"'),
    ],
    ids=lambda text: text[-12:],
)
def test_a_bad_scene_is_named_by_its_line_and_its_key_is_never_quoted(tmp_path, line, cause):
    with pytest.raises(UserError, match=f"line 2.*{cause}") as raised:
        read_scenes(written(tmp_path, f"{json.dumps(SCENE)}\n{line}"))
    assert KEY[:12] not in str(raised.value)


@settings(max_examples=200, **QUICK)
@given(st.sampled_from(["id", "language", "words", "key", "mode", "typed", "audio", "settings"]), values)
def test_any_value_in_any_field_is_read_or_refused_with_a_message(tmp_path, name, value):
    try:
        (scene,) = read_scenes(written(tmp_path, json.dumps({**SCENE, name: value})))
    except UserError as error:
        assert "line 1" in str(error)
    else:
        assert scene.deal.words == tuple(WORDS) and json.dumps(scene.id, allow_nan=False)


@pytest.mark.parametrize("path", ["~nobody-at-all/x", "x" * 5000, "\ud800", "\0", "."], ids=range(5))
def test_a_path_that_cannot_exist_gets_a_message(tmp_path, capsys, path):
    with pytest.raises(UserError, match="language"):
        replay.run(written(tmp_path, json.dumps({**SCENE, "language": path})), {})
    try:
        scene = {**SCENE, "settings": {"words": path}, "typed": ["new game", "yes"]}
        replay.run(written(tmp_path, json.dumps(scene)), {})
    except UserError as error:
        assert '"words"' in str(error)
    else:
        assert "cannot read the word list" in capsys.readouterr().out


PIECES = ["touch", "touche", "clue", "cover", "whale", "piano", "yes", "oui", "no", "two", "2", "12", "²", "a", "row"]
PIECES += ["foul", "faute", "undo", "spelled", "ocean", "{word}", "%s", "\\", ",", ":", "-", "'", "İ", "ß"]
PIECES += ["\ud800", "\0"]
lines = st.lists(st.sampled_from(PIECES) | st.text(max_size=4), max_size=4).map(" ".join)


@settings(max_examples=25, **QUICK)
@given(st.sampled_from(["en", "fr"]), st.sampled_from([(), ("volcan 2",), ("piano 2",)]), st.lists(lines, max_size=25))
def test_any_typed_lines_give_the_same_printable_events_every_time(code, start, typed):
    first, second = (Players(*start, language=code).type(*typed) for _ in range(2))
    assert first.events == second.events and not first.referee.typed
    assert json.dumps(first.events, ensure_ascii=False).encode()
