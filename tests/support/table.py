"""A table of players around a simulated referee: they type, tap and speak, with no speech model."""

from dataclasses import replace
from functools import cache

from tests.support.games import KEY, WORDS
from voice_game.app.live import view
from voice_game.app.simulation import Simulation
from voice_game.dialogue.signals import Tap
from voice_game.game.key import Deal
from voice_game.game.seats import Device, Role, Source
from voice_game.language.commands import Intent
from voice_game.language.language import Language
from voice_game.language.phrases import Heard
from voice_game.storage import settings
from voice_game.understanding.cues import Voices

FRENCH = [
    *("baleine", "vague", "piano", "château", "échelle", "tigre", "fusée", "jardin", "miroir", "poivre"),
    *("cœur", "violon", "désert", "bougie", "singe", "arc-en-ciel", "oreiller", "forêt", "bouton", "caméra"),
    *("dragon", "citron", "tunnel", "plume", "étoile"),
]
_JUDGING = ("language", "compounds", "names", "acronyms", "substrings")
_defaults = cache(settings.defaults)


@cache
def language(code="en", **house_rules):
    return Language(_defaults().changed({"language": code, **house_rules}, "a test"))


class Players:
    """Red starts. Whale, wave and piano are red; pepper is blue, forest a bystander and island the assassin."""

    def __init__(self, *lines, words=None, key=KEY, recogniser=None, deal=True, **choices):
        chosen = _defaults().changed(choices, "a test")
        rules = {name: True for name in _JUDGING[1:] if getattr(chosen, name)}
        self.events = []
        self.simulation = Simulation(language(chosen.language, **rules), chosen, recogniser, self._note, "seed")
        self.referee = self.simulation.referee
        words = words or (FRENCH if chosen.language == "fr" else WORDS)
        if deal:
            self.referee.begin(Deal.from_fields({"words": words, "key": key, "mode": chosen.mode}))
        else:
            self.referee.new_game()
        self.simulation.settle()
        self.opening = self.said
        self.type(*lines).forget()

    def _note(self, name, fields):
        self.events.append({"event": name, **fields})

    def forget(self):
        self.events.clear()
        return self

    def type(self, *lines):
        for line in lines:
            self.simulation.type(line)
        return self

    def signal(self, signal):
        self.referee.take(signal)
        return self

    def speak(self, text, *others, sure=True, close=False, likely=False):
        """Say something that takes half a second, with `others` as its less likely readings. Nothing has settled."""
        self.signal(Voices()).wait(0.5)
        grammar, expected = self.referee.dealer.language.grammar, self.referee.dialogue.expected
        readings = tuple(filter(None, (grammar.parse(each, expected) for each in (text, *others))))
        return self.signal(Heard(text, readings, sure, close, likely=likely, ends=self.referee.now))

    def say(self, text, *others, **how):
        """Speak, and wait until the referee has answered and listens again."""
        self.speak(text, *others, **how)
        while self.referee.dialogue.busy:
            self.referee.advance(self.referee.deadline)
        return self

    def tap(self, intent, card=None, from_key_screen=False, for_table=True, **fields):
        table = self.table
        card = table.words.index(card) if isinstance(card, str) else card
        source = Source(Device.SCREEN, Role.SPYMASTER if from_key_screen else Role.OPERATIVE, for_table)
        if intent == "say":
            self.referee.type(fields["text"], source)
        else:
            tap = Tap(Intent(intent), source, (self.referee.deal_number, len(table.log) if table else 0), card)
            self.referee.tap(replace(tap, **fields))
        return self.wait(0)

    def wait(self, seconds):
        self.simulation.wait(seconds)
        return self

    def settle(self):
        self.simulation.settle()
        return self

    def values(self, event, *fields):
        found = [tuple(each[field] for field in fields) for each in self.events if each["event"] == event]
        return [each[0] for each in found] if len(fields) == 1 else found

    @property
    def said(self):
        return self.values("say", "text")

    @property
    def revealed(self):
        return self.values("reveal", "word")

    @property
    def clues(self):
        return self.values("clue", "word", "number")

    @property
    def table(self):
        return self.referee.dealer.table

    @property
    def status(self):
        return view.status(self.referee)
