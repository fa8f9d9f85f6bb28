"""A table at which anything may happen, and where every move is checked against what was asked for."""

from dataclasses import dataclass

from hypothesis import strategies as st

from tests.support.games import WORDS
from tests.support.table import Players
from voice_game.dialogue.signals import Finished, Tap, Typed
from voice_game.dialogue.state import BEAT, Beat, WhichCard
from voice_game.game.moves import Cover, Foul, Pass, TimeUp, Touch
from voice_game.game.seats import KEYBOARD
from voice_game.game.table import Phase
from voice_game.language.commands import CLUES, TOUCHES, Intent
from voice_game.language.phrases import Heard, Phrase
from voice_game.storage.save_format import Saved, decode, encode
from voice_game.understanding.cues import Glimpse, Objection, Voices

ONE_CARD = {Intent.TOUCH, Intent.POINT, Intent.POINT_INSTEAD, Intent.COVER, Intent.ROW, Intent.MEND}
WITH_WORD = {*CLUES, Intent.CLUE_WORD, Intent.SPELL, Intent.MEND, Intent.CARDS}
# The moves that drive a game on come up more often than the questions about it.
COMMON = [Intent.YES, Intent.YES, Intent.NO, Intent.TOUCH, Intent.CLUE, Intent.PASS, Intent.FOUL, Intent.COVER]
COMMON += [Intent.POINT] * 3
TAPS = ["point", "touch", "cover", "yes", "yes", "no", "pass", "foul", "allow", "cover_any", "no_cover", "undo"]
TAPS += ["new_game", "show_key", "hourglass", "stop_hourglass", "pause", "wake", "repeat", "not_a_clue", "begin"]
TAPS += ["mend"]
SPOKEN = ["phrase"] * 8 + ["play"] * 4 + ["move"] * 5 + ["late", "voices", "noise", "talk"]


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
    st.sampled_from([*SPOKEN, *["tap"] * 3, "typed", "objection", "restart"]),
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
        "cards": st.sampled_from(["dealt", "dealt", "real"]),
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
        self.checked = None
        super().__init__(key=key, **chosen)
        # All that happened in the first game, whose key is the given one.
        self.first_deal, self.first_log = self.referee.dealer.deal, ()
        take, chime = self.referee.take, self.referee.playback.chime

        def taking(signal):
            self.listening = self.referee.now if isinstance(signal, Finished) else self.listening
            if (
                isinstance(signal, Typed)
                and (heard := self.referee.stage.read(self.referee.dialogue, signal.text)).readings
            ):
                self._meant(heard.readings[0].intent, heard.sure)
            self.was_quiet = self.referee.dialogue.quiet
            take(signal)

        self.referee.take = taking
        self.referee.playback.chime = lambda name: (self.public.append(name), chime(name))

    def _note(self, name, fields):
        super()._note(name, fields)
        self.public.append((name, dict(fields), self.referee.now))
        if self.table and self.table.log and self.referee.dealer.deal == self.first_deal:
            self.first_log = self.table.log
        if name in ("reveal", "turn") and self.table is not self.checked:
            self._check(self.table.log[-1])
            # One request is good for one move.
            self.checked, self.asked = self.table, False

    def _check(self, entry):
        if isinstance(entry, Touch | Cover):
            assert self.table.covered[entry.card] is self.referee.dealer.deal.key[entry.card]
        if isinstance(entry, Touch | Pass | Foul) and self.tapped != ("touch", getattr(entry, "card", -1)):
            assert self.asked, f"nobody asked for {entry}"
            assert self.referee.now - self.listening >= BEAT - 1e-6 and self.was_quiet
            assert not isinstance(entry, Touch) or self.values("point", "word")[-1] == self.table.words[entry.card]
        if isinstance(entry, Cover) and self.tapped != ("cover", entry.card):
            at_random = self.referee.dealer.settings.random_penalty and isinstance(self.table.log[-2], Foul)
            assert self.asked or at_random
        if isinstance(entry, TimeUp):
            assert self.referee.dealer.settings.hourglass_enforced and isinstance(self.table.history[-2][1], Touch)

    def act(self, act):
        # A request lapses once the referee has finished with it.
        self.asked = self.asked and self.referee.dialogue.unsettled
        if act.kind in SPOKEN:
            # The microphone is deaf until then.
            while self.referee.state.speech.speaking:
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

    @property
    def words(self):
        """Before real cards are laid, those that the table will read out."""
        return self.table.words if self.table else WORDS

    def _reading(self, intent, act, shift=0):
        words, card = self.words, (act.card + shift) % 25
        cards = (card,) if intent in ONE_CARD else (card, (card + 7) % 25) if intent in TOUCHES else ()
        word = ["ocean", "wail", "zorblat", words[card], f"{words[card]}s"][(act.pick // 7 + shift) % 5]
        numbered = intent in (*CLUES, Intent.NUMBER) or (intent is Intent.SPELL and act.odd)
        number = [1, 2, 0, "unlimited"][act.card % 4] if numbered else None
        return Phrase(intent, cards, (word,) * (intent in WITH_WORD), number, spelled=intent is Intent.SPELL)

    def _phrase(self, act):
        offered = sorted(self.referee.dialogue.expected.intents)
        offered += [intent for intent in COMMON * 3 if intent in offered]
        self._utter(offered[act.pick % len(offered)], act)

    def _late(self, act):
        """A phrase that fitted when it began, before a tap or a timer changed the moment."""
        self._utter(list(Intent)[act.pick % len(Intent)], act)

    def _restart(self, act):
        """Rarely, so that questions have time to meet other things."""
        dealer = self.referee.dealer
        if act.odd and dealer.table and not dealer.table.winner:
            self.referee.playback.hush(self.referee.now)
            self.referee.resume(decode(encode(Saved(dealer.deal, dealer.table.log, {}, dealer.tally, ()))))
            self.asked = False

    def _play(self, act):
        """The phrase that a table which wants to get on would say."""
        expected = self.referee.dialogue.expected
        wanted = [Intent.WAKE, *[Intent.YES] * ("yes" in self.status.answers), Intent.COVER_ANY, Intent.TOUCH]
        self._utter(
            next(i for i in [*wanted, Intent.CLUE, Intent.CARDS, Intent.BEGIN, Intent.UNDO] if i in expected.fitting),
            act,
        )

    def _move(self, act):
        """A whole move, clearly said and waited for, so that games also reach their later states."""
        self._talk(act)
        table, status = self.settle().table, self.status
        if status.paused:
            self._ask(Intent.WAKE)
        elif table is None:
            unused = [word for word in WORDS if word not in status.layout]
            self._ask(Intent.BEGIN) if all(status.layout) else self._ask(Intent.CARDS, word=" ".join(unused[:5]))
        elif "allow" in status.answers:
            self._ask(Intent.ALLOW)
        elif table.winner or (act.odd and table.history):
            self._ask(Intent.UNDO if act.sure else Intent.NEW_GAME)
            if "yes" in self.status.answers:
                self._ask(Intent.YES)
        elif table.phase is Phase.COVER:
            self._ask(Intent.COVER_ANY)
            self._ask(Intent.YES)
        elif table.phase is Phase.CLUE:
            self._ask(Intent.NAMED_CLUE, word="volcano", number="2")
        else:
            self._ask(Intent.TOUCH, card=table.words[table.visible[act.card % len(table.visible)]])
            if "yes" in self.status.answers:
                self._ask(Intent.YES)
        self.settle()

    def _ask(self, intent, **slots):
        assert intent in self.referee.dialogue.expected.fitting
        self.asked = intent in (Intent.TOUCH, Intent.YES)
        self.say(self.referee.dealer.language.grammar.example(intent, **slots))

    def _utter(self, intent, act):
        readings = (self._reading(intent, act), self._reading(intent, act, 1))
        close = act.odd and bool(readings[0].cards)
        heard = Heard("…", readings, act.sure and not close, close, self.referee.now, more=act.pick % 23 == 22)
        self.signal(Voices()).signal(Glimpse(heard)).signal(heard)
        self._meant(intent, heard.sure)

    def _meant(self, intent, sure):
        pending = self.referee.state.pending
        # A card's name alone is a request only by the house rule, or as the answer to "Which card?".
        names = self.referee.dealer.settings.touch == "word" or isinstance(pending, WhichCard)
        if intent is Intent.NO:
            self.asked = False
        elif intent in (*TOUCHES, Intent.PASS, Intent.FOUL, Intent.YES, Intent.ROW) or (
            intent is Intent.POINT and names
        ):
            self.asked = self.asked or sure or getattr(pending, "survives_talk", False)

    def _typed(self, act):
        intent = [*COMMON, *Intent][act.pick % (len(COMMON) + len(Intent))]
        slots = {"card": self.words[act.card], "word": "ocean", "number": "2", "letters": "c a t"}
        self.tap("say", text=self.referee.dealer.language.grammar.example(intent, row="2", column="3", **slots))

    def _tap(self, act):
        intent, before = TAPS[act.pick % len(TAPS)], self.table
        if act.odd and before:
            self.referee.tap(Tap(Intent(intent), KEYBOARD, (self.referee.deal_number, len(before.log) - 1), act.card))
            assert self.table is before
            return
        if intent in ("yes", "pass", "foul") or (intent == "no" and "no" in self.status.answers):
            self._meant(Intent(intent), sure=True)
        self.tapped = (intent, act.card)
        self.tap(intent, act.card, from_key_screen=act.sure, text="zorblat" * (intent == "mend"))

    def _voices(self, act):
        self.signal(Voices())

    def _noise(self, act):
        self.signal(Voices()).signal(Heard(noise=True, ends=self.referee.now))

    def _talk(self, act):
        self.asked = False
        self.signal(Voices()).signal(Heard("what do you think", ends=self.referee.now))

    def _objection(self, act):
        if self.referee.state.speech.speaking:
            self.asked = self.asked and not isinstance(self.referee.state.pending, Beat)
            self.signal(Objection())
