from concurrent.futures import Future

from tests.support.games import KEY
from tests.support.table import Players
from voice_game.audio.segmenter import Fragment
from voice_game.storage import error_log
from voice_game.understanding.hearing import _Job


def test_a_recognisers_error_is_logged_without_its_words():
    players, result = Players(), Future()
    try:
        raise ValueError(f"touch whale {KEY}")
    except ValueError as error:
        result.set_exception(error)
    fragment = Fragment([], players.referee.now, 0)
    players.referee.hearing._jobs.append(_Job(fragment, True, result))
    assert "say it again" in players.settle().said[0]
    log = error_log.file().read_text()
    assert "ValueError" in log and "test_error_log.py" in log and "whale" not in log and KEY not in log


def test_the_log_stays_small():
    for _ in range(30):
        error_log.record("x" * 5000)
    assert error_log.file().stat().st_size == error_log.MAX_LOG_BYTES
