import tomllib
from dataclasses import asdict, replace

import pytest
from hypothesis import given
from hypothesis import settings as hypothesis_settings
from hypothesis import strategies as st

from voice_game.errors import UserError
from voice_game.storage import paths, settings

DEFAULTS = settings.defaults()


@pytest.fixture
def file(tmp_path, monkeypatch):
    path = tmp_path / "réglages du jeu" / "config.toml"
    path.parent.mkdir()
    monkeypatch.setattr(paths, "settings_file", lambda: path)
    return path


def test_the_defaults_are_valid_and_apply_without_a_file(file):
    assert settings.load(asdict(DEFAULTS)) == settings.load({}) == DEFAULTS


def test_house_rules_are_off_by_default():
    assert not any(value is True for value in asdict(DEFAULTS).values())


def test_flags_override_the_file_which_overrides_the_defaults(file):
    file.write_text('mode = "coop"\nport = 9000\n')
    assert settings.load({"port": 0}) == replace(DEFAULTS, mode="coop", port=0)


def test_a_file_from_notepad_with_loose_spelling_is_understood(file):
    file.write_bytes(b'\xef\xbb\xbfHourglass-Seconds = 60\r\n\r\nmode = " COOP "\r\nrate = 2\r\n')
    assert settings.load({}) == replace(DEFAULTS, hourglass_seconds=60, mode="coop", rate=2)


@pytest.mark.parametrize(
    ("content", "named"),
    [
        (b'langauge = "fr"', 'Did you mean "language"'),
        (b'engine = "wisper"', 'Did you mean "whisper"'),
        (b'engine = ""', "The choices are"),
        (b'"" = 1', "Unknown setting"),
        (b'[game]\nmode = "coop"', 'Unknown setting "game"'),
        (b'port = "80"', "a whole number"),
        (b"port = true", "a whole number"),
        (b'names = "yes"', "true or false"),
        (b"volume = 1.5", "from 0 to 1"),
        (b"rate = nan", "from 0.5 to 2"),
        (b"mode = coop", "not valid TOML"),
        (b"port = 1\nport = 2", "not valid TOML"),
        (b"port = " + b"[" * 5000, "not valid TOML"),
        (b"port = 0x" + b"f" * 5000, "from 0 to 65535"),
        (b'words = "a\\u0000b"', "cannot hold"),
        (b'words = "C:\\new\\table.txt"', "single quotes"),
        (b'words = "C:\\Users\\words.txt"', "single quotes"),
        (b"PK\x03\x04\0\0", "not plain text"),
        (b"#" * 200_000, "limit"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_file_is_named_with_its_cure(file, content, named):
    file.write_bytes(content)
    with pytest.raises(UserError, match=named) as refusal:
        settings.load({})
    assert str(file) in str(refusal.value)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_saved_on_windows_is_read_and_remembered(file, encoding):
    file.write_bytes('# Chez Zoé\r\nmicrophone = "Micro intégré"\r\n'.encode(encoding))
    settings.remember({"volume": 0.5})
    assert settings.load({}).microphone == "Micro intégré"
    assert "# Chez Zoé" in file.read_text(encoding="utf-8")


def test_a_folder_that_cannot_be_searched_means_no_file(file, monkeypatch):
    monkeypatch.setattr(paths, "settings_file", lambda: file.parent / ("x" * 300) / file.name)
    assert settings.load({}) == DEFAULTS


def test_remembering_keeps_the_users_lines_and_comments(file):
    file.write_text("# Ours\nvolume = 0.5 # the neighbours\nRandom-Penalty = false")
    settings.remember({"random_penalty": True, "microphone": 'Micro "USB" é\\'})
    assert settings.load({}) == replace(DEFAULTS, volume=0.5, random_penalty=True, microphone='Micro "USB" é\\')
    assert file.read_text(encoding="utf-8").startswith("# Ours\nvolume = 0.5 # the neighbours\n")


def test_a_bad_choice_is_never_remembered(file):
    settings.remember({"mode": "coop"})
    with pytest.raises(UserError, match="mode"):
        settings.remember({"mode": "solo"})
    assert tomllib.loads(file.read_text()) == {"mode": "coop"}


names = st.sampled_from(list(asdict(DEFAULTS))) | st.text(max_size=5)
values = st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5) | st.lists(st.integers())


@hypothesis_settings(derandomize=True, deadline=None, database=None, max_examples=400)
@given(names, values)
def test_any_change_is_applied_or_refused_by_its_source(name, value):
    try:
        changed = DEFAULTS.changed({name: value}, "the test")
    except UserError as refusal:
        assert "the test" in str(refusal)
    else:
        assert changed == replace(DEFAULTS, **{name: value})
