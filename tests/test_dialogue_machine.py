"""Any phrase, noise, tap and timeout, in any order."""

from dataclasses import dataclass

import hypothesis
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule

from tests.games import KEY
from tests.table import Players
from voice_game.dialogue.conversation import BEAT
from voice_game.dialogue.signals import Finished, Glimpse, Objection, Voices
from voice_game.language.phrases import CLUES, TOUCHES, Heard, Intent, Phrase
from voice_game.rules.moves import Cover, Foul, Pass, TimeUp, Touch
from voice_game.rules.table import Phase

QUICK = {"deadline": None, "derandomize": True, "database": None, "suppress_health_check": list(HealthCheck)}
# Shrinking a whole evening takes minutes.
QUICK["phases"] = [hypothesis.Phase.generate]
ONE_CARD = {Intent.TOUCH, Intent.POINT, Intent.POINT_INSTEAD, Intent.COVER, Intent.ROW}
WITH_WORD = {*CLUES, Intent.CLUE_WORD, Intent.SPELL}
# The moves that drive a game on come up more often than the questions about it.
COMMON = [Intent.YES, Intent.YES, Intent.NO, Intent.TOUCH, Intent.CLUE, Intent.PASS, Intent.FOUL, Intent.COVER]
TAPS = ["point", "touch", "cover", "yes", "yes", "no", "pass", "foul", "allow", "cover_any", "no_cover", "undo"]
TAPS += ["new_game", "show_key", "hourglass", "stop_hourglass", "pause", "wake", "repeat", "not_a_clue", "begin"]


@dataclass(frozen=True)
class Act:
    """One thing that happens at the table. `pick` chooses among whatever the moment offers."""

    kind: str
    pick: int
    card: int
    sure: bool
    odd: bool
    then: float


acts = st.builds(
    Act,
    st.sampled_from(["phrase"] * 8 + ["play"] * 4 + ["tap"] * 3 + ["typed", "voices", "noise", "talk", "objection"]),
    st.integers(0, 999),
    st.integers(0, 24),
    st.sampled_from([True, True, True, False]),
    st.sampled_from([False, False, False, True]),
    st.sampled_from([0, 0.2, 0.7, 0.7, 1.5, 1.5, 3, 3, 5, 12]),
)
choices = st.fixed_dictionaries(
    {
        "language": st.sampled_from(["en", "en", "fr"]),
        "mode": st.sampled_from(["teams", "coop", "three"]),
        "touch": st.sampled_from(["confirm", "word", "phrase"]),
        "random_penalty": st.booleans(),
        "hourglass_every_turn": st.booleans(),
        "hourglass_enforced": st.booleans(),
        "hourglass_seconds": st.sampled_from([10, 40]),
    }
)


class Watched(Players):
    """Checks each reveal and each end of a turn against what the table asked for, and keeps all that is public."""

    def __init__(self, key, chosen):
        self.public, self.asked, self.tapped, self.listening = [], False, None, 0.0
        super().__init__(key=key, **chosen)
        take, chime = self.referee.take, self.referee.mouth.chime

        def taking(signal):
            self.listening = self.referee.now if isinstance(signal, Finished) else self.listening
            self.was_quiet = self.referee.dialogue.quiet
            take(signal)

        self.referee.take = taking
        self.referee.mouth.chime = lambda name: (self.public.append(name), chime(name))

    def _note(self, name, fields):
        super()._note(name, fields)
        self.public.append((name, dict(fields), self.referee.now))
        entry = self.table.log[-1] if name in ("reveal", "turn") else None
        if isinstance(entry, Touch | Cover):
            assert self.table.covered[entry.card] is self.referee.evening.deal.key[entry.card]
        if isinstance(entry, Touch | Pass | Foul) and self.tapped != ("touch", getattr(entry, "card", -1)):
            assert self.asked, f"nobody asked for {entry}"
            assert self.referee.now - self.listening >= BEAT - 1e-6 and self.was_quiet
            assert not isinstance(entry, Touch) or self.values("point", "word")[-1] == self.table.words[entry.card]
        if isinstance(entry, Cover) and self.tapped != ("cover", entry.card):
            at_random = self.referee.evening.settings.random_penalty and isinstance(self.table.log[-2], Foul)
            assert self.asked or at_random
        if isinstance(entry, TimeUp):
            assert self.referee.evening.settings.hourglass_enforced and isinstance(self.table.history[-2][1], Touch)

    def act(self, act):
        if act.kind in ("phrase", "play", "voices", "noise", "talk"):
            # The microphone is deaf until then.
            while self.referee.dialogue.speaking:
                self.referee.advance(self.referee.deadline)
        getattr(self, f"_{act.kind}")(act)
        self.wait(act.then)
        self.public.append(self.status)

    def wait(self, seconds):
        referee, until = self.referee, self.referee.now + seconds
        for _ in range(200):
            if (deadline := referee.deadline) is None or deadline > until:
                referee.advance(until)
                self.tapped = None
                return self
            referee.advance(deadline)
        raise AssertionError("a deadline that never passes")

    def _reading(self, intent, act, shift=0):
        words, card = self.table.words, (act.card + shift) % 25
        cards = (card,) if intent in ONE_CARD else (card, (card + 7) % 25) if intent in TOUCHES else ()
        word = ["ocean", "wail", "zorblat", words[card], f"{words[card]}s"][(act.pick // 7 + shift) % 5]
        numbered = intent in (*CLUES, Intent.NUMBER) or (intent is Intent.SPELL and act.odd)
        number = [1, 2, 0, "unlimited"][act.card % 4] if numbered else None
        return Phrase(intent, cards, (word,) * (intent in WITH_WORD), number, spelled=intent is Intent.SPELL)

    def _phrase(self, act):
        offered = sorted(self.referee.dialogue.moment.intents)
        offered += [intent for intent in COMMON * 3 if intent in offered]
        self._utter(offered[act.pick % len(offered)], act)

    def _play(self, act):
        """The phrase that a table which wants to get on would say."""
        moment = self.referee.dialogue.moment
        wanted = [Intent.WAKE, *[Intent.YES] * ("yes" in self.status.answers), Intent.COVER_ANY, Intent.TOUCH]
        self._utter(next(i for i in [*wanted, Intent.CLUE, Intent.UNDO] if i in moment.fitting), act)

    def _utter(self, intent, act):
        readings = (self._reading(intent, act), self._reading(intent, act, 1))
        close = act.odd and bool(readings[0].cards)
        heard = Heard("…", readings, act.sure and not close, close, self.referee.now, more=act.pick % 23 == 22)
        self.signal(Voices()).signal(Glimpse(heard)).signal(heard)
        self._meant(intent, heard.sure)

    def _meant(self, intent, sure):
        if intent is Intent.NO:
            self.asked = False
        elif intent in (*TOUCHES, Intent.PASS, Intent.FOUL, Intent.YES, Intent.POINT, Intent.ROW):
            matter = self.referee.dialogue.matter
            self.asked = self.asked or sure or bool(matter and matter.survives_talk)

    def _typed(self, act):
        if not self.referee.dialogue.unsettled:
            grammar = self.referee.evening.language.grammar
            intent = [*COMMON, *Intent][act.pick % (len(COMMON) + len(Intent))]
            slots = {"card": self.table.words[act.card], "word": "ocean", "number": "2", "letters": "c a t"}
            line = grammar.example(intent, row="2", column="3", **slots)
            self.asked = True
            self.tap("say", text=line)

    def _tap(self, act):
        intent, before = TAPS[act.pick % len(TAPS)], self.table
        if act.odd:
            self.tap(intent, act.card, saw=(self.referee.deal_number, len(before.log) - 1))
            assert self.table.log[: len(before.log)] == before.log
            return
        if intent in ("yes", "pass", "foul") or (intent == "no" and "no" in self.status.answers):
            self._meant(Intent(intent), sure=True)
        self.tapped = (intent, act.card)
        self.tap(intent, act.card, from_key_screen=act.sure)

    def _voices(self, act):
        self.signal(Voices())

    def _noise(self, act):
        self.signal(Voices()).signal(Heard(noise=True, ends=self.referee.now))

    def _talk(self, act):
        self.asked = False
        self.signal(Voices()).signal(Heard("what do you think", ends=self.referee.now))

    def _objection(self, act):
        if self.referee.dialogue.speaking:
            self.asked = self.asked and not self.referee.dialogue.in_beat
            self.signal(Objection())


class Evening(RuleBasedStateMachine):
    players = None

    @initialize(chosen=choices)
    def sit_down(self, chosen):
        self.players = Watched(KEY, chosen)

    @rule(act=acts)
    def something_happens(self, act):
        self.players.act(act)

    @invariant()
    def the_screens_and_the_rules_agree(self):
        status, evening = self.players.status, self.players.referee.evening
        assert status.table == evening.table
        assert all(evening.table.covered[card] is None for card in status.marked)
        assert status.hints and (status.prompt or not status.answers)
        assert evening.table.clue or not self.players.referee.dialogue.note

    def teardown(self):
        """Whatever has happened, the game can be finished by voice alone."""
        if (players := self.players) is None:
            return
        grammar = players.referee.evening.language.grammar

        def say(intent, **slots):
            assert intent in players.referee.dialogue.moment.fitting
            players.asked = True
            players.say(grammar.example(intent, **slots))

        players.act(Act("talk", 0, 0, True, False, 0))
        for _ in range(100):
            table = players.settle().table
            if players.status.ear == "paused":
                say(Intent.WAKE)
            elif table.winner:
                return
            elif "allow" in players.status.answers:
                say(Intent.ALLOW)
            elif table.phase is Phase.COVER:
                say(Intent.COVER_ANY)
                say(Intent.YES)
            elif table.phase is Phase.CLUE:
                say(Intent.NAMED_CLUE, word="volcano", number="2")
            else:
                say(Intent.TOUCH, card=table.words[table.visible[-1]])
        raise AssertionError("the game cannot go on by voice")


TestAnyOrderOfEvents = Evening.TestCase
TestAnyOrderOfEvents.settings = settings(max_examples=40, stateful_step_count=80, **QUICK)
