"""The command line. Each command imports what it needs when it runs, so that `--help` is instant."""

import argparse
import io
import os
import sys
from pathlib import Path

from voice_game.app.live import stop_signals
from voice_game.errors import UserError
from voice_game.storage import error_log

SETTING_FLAGS = ("language", "engine", "models", "words", "port", "mode")


def parser() -> argparse.ArgumentParser:
    top = argparse.ArgumentParser(
        prog="voice-game",
        description="An offline, hands-free referee for Codenames.",
        epilog="With no command it plays: see `voice-game play --help`.",
    )
    commands = top.add_subparsers(dest="command", metavar="COMMAND")

    def command(name: str, purpose: str) -> argparse.ArgumentParser:
        sub = commands.add_parser(name, help=purpose, description=f"{purpose.capitalize()}.")
        sub.add_argument("--language", help="a language's code, or the folder of a language pack")
        sub.add_argument("--engine", metavar="NAME", help="the recogniser: auto, moonshine, whisper or vosk")
        sub.add_argument("--models", metavar="DIR", help="a folder that holds the speech models")
        return sub

    play = command("play", "host a game")
    play.add_argument("--mode", help="teams, coop or three")
    play.add_argument("--words", metavar="FILE", help="deal from this word list, and skip the set-up screen")
    start = play.add_mutually_exclusive_group()
    start.add_argument("--deal", metavar="FILE", type=Path, help="start at once on this deal")
    start.add_argument("--resume", action="store_true", help="go on with the last game")
    play.add_argument("--port", type=int, help="the screens' port")
    play.add_argument("--no-browser", action="store_true", help="open no browser")
    play.add_argument("--events", metavar="FILE", type=Path, help="append each event to this file as a JSON line")
    play.add_argument(
        "--record", metavar="DIR", type=Path, help="save what is heard as scenes, with voices and the key"
    )
    command("replay", "play recorded scenes and print their events").add_argument("scenes", type=Path)
    command("demo", "watch synthetic players play a short game")
    command("doctor", "check the microphone, loudspeaker, voice and models")
    voices = command("voices", "list the voices")
    voices.add_argument("--listen", action="store_true", help="say a sentence in each")
    models = command("models", "list, download or remove speech models")
    models.add_argument("action", nargs="?", default="list", choices=["list", "download", "remove"])
    models.add_argument("names", nargs="*", metavar="MODEL")
    return top


def main() -> int:
    given = sys.argv[1:]
    plays = not given or (given[0].startswith("-") and given[0] not in ("-h", "--help"))
    arguments = parser().parse_args(["play", *given] if plays else given)
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
    # The sums here are too small to share out, and idle BLAS threads spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    status = _guarded(arguments)
    if arguments.command == "play":
        # All is tidied and flushed. Python would wait for a download, or abort under a model that is still loading.
        os._exit(status)
    return status


def _guarded(arguments: argparse.Namespace) -> int:
    try:
        return _run(arguments)
    except UserError as error:
        print(f"voice-game: {error}", file=sys.stderr, flush=True)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:
        # Whoever was reading has had enough. Python would complain again when it flushes at exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 0
    except Exception as error:
        error_log.record(arguments.command, error)
        raise


def _run(arguments: argparse.Namespace) -> int:
    flags = {name: value for name in SETTING_FLAGS if (value := getattr(arguments, name, None)) is not None}
    if arguments.command in ("play", "replay"):
        # A library that is interrupted while it is imported would report itself broken.
        stop_signals.exit_at_once()
    if arguments.command == "replay":
        from voice_game.app import replay

        replay.run(arguments.scenes, flags)
        return 0
    if arguments.command == "play":
        from voice_game.app import play

        return play.run(flags, arguments)
    from voice_game.language import pack
    from voice_game.storage import settings

    chosen = settings.load(flags)
    match arguments.command:
        case "demo":
            from voice_game.app import demo

            demo.run(chosen)
        case "doctor":
            from voice_game.app import doctor

            return 0 if doctor.run(chosen) else 1
        case "voices":
            from voice_game.app import voices

            voices.run(pack.find(chosen.language), chosen, arguments.listen)
        case "models":
            from voice_game.recognition import engines
            from voice_game.storage import models

            names = arguments.names
            if arguments.action == "download" and not names:
                names = engines.model_names(pack.find(chosen.language), chosen)
            engines.prepare(models.run(arguments.action, names, chosen), chosen)
    return 0
