"""What can go wrong around a game that is typed: the disk, the network, the models and signals."""

import os
import resource
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.support import hosted, screens_referee
from tests.support.hosted import deal_file, host_wire, sees
from tests.support.soundcard import wait_for
from voice_game.storage import models, paths
from voice_game.storage.models.pinned import pinned

host, wires = hosted.host, screens_referee.wires
MODELS = ("moonshine-base", "whisper-small", "minilm")
WATCH_NETWORK = """
import sys
def watch(event, details):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("Network:", event, details)
sys.addaudithook(watch)
from voice_game.understanding import listener
made = listener.Listener.__init__
listener.Listener.__init__ = lambda *given: (made(*given), print("Loaded.", flush=True))[0]
"""


BROKEN_VOICE = """
import os
if os.path.exists("no voice"):
    os._exit(1)
import sys
sys.path.remove(os.path.dirname(__file__))
del sys.modules["pyttsx3"]
import pyttsx3
"""


def says(page, words):
    return sees(page, "table", lambda table: any(words in notice for notice in table["notices"]))


def no_longer_says(page, words):
    return sees(page, "table", lambda table: not any(words in notice for notice in table["notices"]))


@pytest.fixture
def offline(tmp_path):
    """A computer with no model on it, whose hub is a port that nobody listens on."""
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        hub = f"http://127.0.0.1:{closed.getsockname()[1]}"
        yield {"HOME": str(tmp_path), "HF_HOME": str(tmp_path), "HF_HUB_CACHE": "", "HF_ENDPOINT": hub, "no_proxy": "*"}


def test_a_full_disk_warns_and_loses_nothing_even_over_a_visit_to_set_up(host, wires, tmp_path):
    game = host("--deal", deal_file(tmp_path))
    game.event("ready")
    page = host_wire(game, wires)
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    game.type("ocean 3", "touch whale")
    says(page, "cannot be saved")
    sees(page, "table", lambda table: table["game"]["covered"][0])
    page.ask("setup", action="open")
    page.ask("setup", action="resume")
    assert sees(page, "table", lambda table: table["game"])["game"]["covered"][0] == "red"

    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    game.type("touch wave")
    no_longer_says(page, "cannot be saved")
    game.stop(signal.SIGKILL)
    resumed = wires.page(host("--resume").event("ready")["url"])
    assert sees(resumed, "table", lambda table: table["game"])["game"]["covered"][:3] == ["red", "red", None]


@pytest.mark.parametrize("left_for_set_up", [False, True])
def test_quitting_saves_what_the_disk_refused_before_it_was_mended(host, wires, tmp_path, left_for_set_up):
    game = host("--deal", deal_file(tmp_path))
    game.event("ready")
    page = host_wire(game, wires)
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (0, resource.RLIM_INFINITY))
    game.type("ocean 3", "touch whale")
    sees(page, "table", lambda table: table["game"]["covered"][0])
    if left_for_set_up:
        page.ask("setup", action="open")
    resource.prlimit(game.process.pid, resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
    game.stop()
    resumed = wires.page(host("--resume").event("ready")["url"])
    assert sees(resumed, "table", lambda table: table["game"])["game"]["covered"][0] == "red"


def test_a_game_is_set_up_and_played_where_nothing_can_be_written(host, wires, tmp_path):
    # Permissions do not stop root, but nobody can make a folder inside a file.
    blocked = str(deal_file(tmp_path) / "home")
    game = host(env={"XDG_CONFIG_HOME": blocked, "XDG_DATA_HOME": blocked})
    page = host_wire(game, wires)
    assert not page.ask("setup", action="start", choices={"mode": "coop"})["message"]
    game.type("clue Zanzibar 1")
    game.event("clue")
    assert says(page, "cannot be saved")["game"]["mode"] == "coop"


def test_a_first_start_without_a_network_says_so_and_the_next_game_tries_again(host, wires, tmp_path, offline):
    game = host("--deal", deal_file(tmp_path), env=offline, before=WATCH_NETWORK, models=True)
    game.prints("Check the internet connection")
    page = wires.page(game.url)
    assert str(tmp_path) not in str(says(page, "did not load"))
    game.type("ocean 2")
    game.event("clue")

    (tmp_path / "models").mkdir()
    for name in MODELS:
        (tmp_path / "models" / name).symlink_to(models.folder(name, ""))
    game.type("new game", "yes")
    no_longer_says(page, "did not load")
    game.prints("Loaded.")


def test_a_corrupt_model_is_named_and_the_game_goes_on(host, tmp_path, offline):
    for name in MODELS:
        for file, pin in pinned()[name].pins.items():
            path = tmp_path / "models" / name / file
            path.parent.mkdir(parents=True, exist_ok=True)
            path.touch()
            os.truncate(path, pin.size)
    game = host("--deal", deal_file(tmp_path), env=offline, models=True)
    game.type("ocean 2")
    game.event("clue")
    game.prints("is missing or damaged")
    game.prints("did not load")


def test_with_the_models_on_disk_nothing_uses_the_network(host, tmp_path):
    for name in MODELS:
        models.folder(name, "")
    game = host("--deal", deal_file(tmp_path), before=WATCH_NETWORK, models=True)
    game.type("ocean 2", "touch whale")
    game.event("reveal")
    game.prints("Loaded.")
    game.stop()
    assert "Network:" not in game.terminal


def test_onnxruntime_starts_no_telemetry(tmp_path, offline):
    """It reports from native code, which the watch above cannot see. Its first step is to store an identifier."""
    pytest.importorskip("onnxruntime")
    bare = {"HOME": str(tmp_path), "https_proxy": offline["HF_ENDPOINT"]}
    subprocess.run([sys.executable, "-c", "import voice_game.recognition.onnx.rebuilt_model"], env=bare, check=True)
    assert not list(tmp_path.iterdir())


def test_a_voice_that_dies_is_shown_while_play_goes_on_and_comes_back(host, wires, tmp_path):
    (tmp_path / "mute" / "pyttsx3.py").write_text(BROKEN_VOICE)
    (tmp_path / "no voice").touch()
    game = host("--deal", deal_file(tmp_path), before="from voice_game.speech import voice; voice.REST_SECONDS = 0")
    page = wires.page(game.url)
    game.type("ocean 3", "touch whale")
    game.event("reveal")
    says(page, "The voice does not work")
    game.prints("apt install espeak-ng")
    (tmp_path / "no voice").unlink()
    game.type("touch wave")
    game.event("reveal", 2)
    no_longer_says(page, "The voice does not work")


def test_failures_are_shown_in_the_language_of_the_game_and_their_causes_printed(host, wires, tmp_path):
    (tmp_path / "mute" / "pyttsx3.py").write_text(BROKEN_VOICE)
    (tmp_path / "no voice").touch()
    paths.games_folder().mkdir(parents=True)
    (paths.games_folder() / "game-1.played.json").write_text("{")
    game = host("--deal", deal_file(tmp_path, language="fr"))
    notices = says(wires.page(game.url), "La voix ne fonctionne pas")["notices"]
    assert [" ".join(notice.split()[:3]) for notice in notices] == [
        "Pour le son,",
        "La voix ne",
        "Une partie enregistrée",
    ]
    game.prints("The voice does not work")
    game.prints("set aside")


def marked(mark):
    """The processes that were started with this in their environment."""

    def holds(file):
        try:
            return mark.encode() in file.read_bytes()
        except OSError:
            return False

    return list(filter(holds, Path("/proc").glob("[0-9]*/environ")))


@pytest.mark.parametrize(
    ("how", "times", "delays"),
    [(signal.SIGINT, 1, (0, 0.4, 0.9)), (signal.SIGINT, 2, (1.2,)), (signal.SIGTERM, 1, (0.2, 0.7))],
    ids=["once", "twice", "term"],
)
def test_a_signal_at_any_moment_leaves_no_process_and_no_traceback(host, tmp_path, how, times, delays):
    # Until its first lines have run, a Python program cannot help what a signal does to it.
    begun = (
        "from voice_game.app.live import stop_signals as s; f = s.exit_at_once; "
        "s.exit_at_once = lambda: (f(), print('Go'))"
    )
    for delay in delays:
        env = {"MARK": str(tmp_path), "PYTHONUNBUFFERED": "1"}
        game = host("--deal", deal_file(tmp_path), before=begun, env=env, models=True)
        game.prints("Go")
        time.sleep(delay)
        for _ in range(times - 1):
            game.process.send_signal(how)
            time.sleep(0.02)
        assert game.stop(how) == 128 + how
        wait_for(lambda: not marked(f"MARK={tmp_path}"))
