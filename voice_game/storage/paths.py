"""Where the program's own data and the user's files are."""

from pathlib import Path

import platformdirs

APP = "voice-game"
_PACKAGE = Path(__file__).parents[1]
# A wheel carries config.toml, grammars/ and models/ inside the package; a checkout has them beside it.
BUNDLED = _PACKAGE / "bundled" if (_PACKAGE / "bundled").is_dir() else _PACKAGE.parent


def settings_file() -> Path:
    return platformdirs.user_config_path(APP, appauthor=False) / "config.toml"


def data_folder() -> Path:
    """Saved games and the user's word list."""
    return platformdirs.user_data_path(APP, appauthor=False)


def games_folder() -> Path:
    return data_folder() / "games"


def word_list() -> Path:
    """The list that was last pasted or uploaded."""
    return data_folder() / "words.txt"


def cache_folder() -> Path:
    """What can be made or fetched again."""
    return platformdirs.user_cache_path(APP, appauthor=False)
