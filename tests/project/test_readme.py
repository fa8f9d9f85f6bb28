import re
from pathlib import Path

import pytest

from tests.support.table import Players
from voice_game.app import cli
from voice_game.storage import paths, settings

ROOT = Path(__file__).parents[2]
README = (ROOT / "README.md").read_text(encoding="utf-8")
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def test_the_turn_in_the_readme_plays_as_written():
    rows = re.findall(r"^\| (.+?) \|(.*)\|$", README.split("## A turn")[1].split("##")[0], re.MULTILINE)[1:]
    players = Players()
    assert len(rows) == 7
    assert [(line, " ".join(players.forget().type(line).said)) for line, _ in rows] == [(a, b.strip()) for a, b in rows]


def test_the_readmes_setting_makes_a_bare_word_touch():
    paths.settings_file().parent.mkdir(parents=True)
    paths.settings_file().write_text(re.search(r"`(touch = .+?)`", README)[1])
    assert Players("ocean, two", touch=settings.load({}).touch).type("whale").revealed == ["whale"]


def test_the_readmes_commands_exist():
    named = re.findall(r"`(?:python3 start.py|voice-game) (\w+)`", README)
    assert [cli.parser().parse_args([name]).command for name in named] == ["demo", "doctor"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    links = re.findall(r"\]\((?!http|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [link for link in links if not (page.parent / link).exists()] == []
