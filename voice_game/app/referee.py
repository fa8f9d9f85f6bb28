"""The one loop, for live play and replay alike: it steps the dialogue and carries out what the dialogue asks."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence

from voice_game.app.dealer import Dealer
from voice_game.audio.samples import Samples
from voice_game.dialogue import announcements, playing, real_cards, signals, turn_taking
from voice_game.dialogue.dialogue import Dialogue, Stage
from voice_game.dialogue.set_up import SET_UP
from voice_game.dialogue.state import Beat, State
from voice_game.errors import UserError
from voice_game.game.key import Deal
from voice_game.game.seats import KEYBOARD, Role, Source
from voice_game.language.phrases import Heard
from voice_game.speech.playback import Playback
from voice_game.storage.save_format import Saved
from voice_game.understanding.hearing import Hearing, Speaking

Emit = Callable[[str, Mapping[str, object]], None]
# Seconds before the same fault is announced again.
FAULT_INTERVAL = 30.0


class Referee:
    def __init__(self, dealer: Dealer, hearing: Hearing, playback: Playback, emit: Emit) -> None:
        self.dealer, self.hearing, self.playback, self._emit = dealer, hearing, playback, emit
        self.stage, self.state = SET_UP, State()
        self.deal_number, self.now = 0, 0.0
        # Cards that will be hard to name, and why.
        self.warnings: list[str] = []
        # Live play sets these two where there are screens.
        self.spymasters_in_doubt: Callable[[], bool] = lambda: False
        self.settle_spymasters: Callable[[bool], None] = lambda same: None
        # The table's request to skip the set-up screen, and the start that waits for the models. While there is
        # either, typed lines are kept for the coming game.
        self.leaving: signals.LeaveSetUp | None = None
        self.starting: Callable[[], None] | None = None
        self.typed: deque[signals.Typed] = deque()
        self._asides: deque[str] = deque()
        self._faults: dict[str, float] = {}

    @property
    def dialogue(self) -> Dialogue:
        """The referee speaks to the whole table, so it knows only what an operative knows."""
        dealer, view = self.dealer, self.dealer.view(Role.OPERATIVE)
        game = view.table if view else None, dealer.wins, view is not None and self.spymasters_in_doubt()
        return Dialogue(self.stage, dealer.language, dealer.settings, *game, self.now, self.state)

    @property
    def deadline(self) -> float | None:
        """When `advance` next has something to do, if nothing comes in before."""
        due = turn_taking.deadline(self.dialogue), self.playback.deadline(self.now)
        return min((time for time in due if time is not None), default=None)

    def set_up(self, dealer: Dealer) -> None:
        """Go to the set-up stage with a new dealer. The tally, the words used and the typed lines are kept."""
        self.hearing.interrupt()
        self.playback.hush(self.now)
        self.dealer.put_away()
        dealer.tally, dealer.used, paused = self.dealer.tally, self.dealer.used, self.state.paused
        self.dealer, self.stage, self.state, self.warnings = dealer, SET_UP, State(), []
        self.hearing.listener = self.leaving = self.starting = None
        self._asides, self._faults = deque(), {}
        if paused:
            # The set-up screen listens, for its microphone check.
            self.aside("awake")

    def new_game(self, words: tuple[str, ...] = ()) -> None:
        if not words and self.dealer.settings.cards == "real":
            self.lay_out()
            return
        try:
            self.begin(self.dealer.draw(words))
        except UserError as error:
            # The word list has gone since the game was saved.
            self.cannot_deal(error)

    def cannot_deal(self, error: UserError) -> None:
        self.warnings = [str(error)]
        self.aside("cannot_deal", every_time=True)

    def lay_out(self, cards: Sequence[str] = ()) -> None:
        """Take down real cards. `cards` are those known so far, in order, with "" for a gap."""
        self.dealer.put_away()
        self._enter(real_cards.REAL_CARDS)
        self._run(real_cards.begin(self.dialogue, cards))

    def begin(self, deal: Deal) -> None:
        self.dealer.begin(deal)
        self._open()

    def resume(self, saved: Saved) -> None:
        self.dealer.resume(saved)
        self._open()

    def save(self, always: bool = True) -> None:
        """Before the game is left or the program ends: also a second try, if the last one failed."""
        if self.dealer.table:
            self.dealer.keep(playing.to_save(self.dialogue), always)

    def hear(self, block: Samples, ends: float) -> None:
        """Take the microphone's next block."""
        self.now = max(self.now, ends)
        if signal := self.hearing.feed(block, ends, self._speaking, lambda: self.dialogue.expected):
            self.take(signal)
        self.advance(ends)

    def lose_audio(self, announce: bool = True) -> None:
        """What was not heard may have been an objection, so it counts as talk."""
        self.hearing.interrupt()
        if announce or self.state.speech.voices is not None:
            self.take(Heard(ends=self.now))
        if announce:
            self.aside("too_slow")

    def type(self, line: str, source: Source = KEYBOARD) -> None:
        self.typed.append(signals.Typed(line, source, self.now))

    def tap(self, tap: signals.Tap) -> None:
        table = self.dealer.table
        if table is None or tap.saw == (self.deal_number, len(table.log)):
            self.take(tap)

    def aside(self, name: str, every_time: bool = False) -> None:
        """Say something that is no part of the game, once no move is under way."""
        if every_time or self.now - self._faults.get(name, -FAULT_INTERVAL) >= FAULT_INTERVAL:
            self._faults[name] = self.now
            self._asides.append(self.dialogue.line(name))

    def call_out(self, name: str) -> None:
        """Say something while the microphone is dead, and listen on in case it comes to life."""
        text = self.dialogue.line(name)
        self.playback.call_out(text)
        self._emit("say", {"text": text})

    def advance(self, now: float) -> None:
        """Do all that is due."""
        self.now = max(self.now, now)
        for result in self.hearing.results(self.now):
            if isinstance(result, str):
                self.aside(result)
            else:
                self.take(result)
        if self.playback.advance(self.now):
            self.take(signals.Finished())
        if (due := turn_taking.deadline(self.dialogue)) is not None and self.now >= due:
            self.take(signals.Timer())
        while self.typed and not (self.leaving or self.starting):
            if not (line := turn_taking.next_line(self.dialogue, self.typed)):
                break
            self.typed.remove(line)
            self.take(line)
        if self._asides and self.dialogue.interruptible:
            asides, self._asides = dict.fromkeys(self._asides), deque()
            self._run(self.dialogue.say(*asides))
        self.save(always=False)

    def take(self, signal: signals.Input) -> None:
        self._run(turn_taking.step(self.dialogue, signal))

    @property
    def _speaking(self) -> Speaking:
        if not self.playback.speaking:
            return Speaking.NO
        return Speaking.READ_BACK if isinstance(self.state.pending, Beat) else Speaking.ANYTHING_ELSE

    def _enter(self, stage: Stage) -> None:
        """Only a break outlasts a stage."""
        self.stage, self.state, self.warnings = stage, State(paused=self.state.paused), []

    def _open(self) -> None:
        self._enter(playing.PLAYING)
        self.deal_number += 1
        dialogue, listener = self.dialogue, self.hearing.listener
        unknown = listener.recogniser.unknown(dialogue.table.words) if listener else []
        self.warnings, aloud = announcements.card_warnings(dialogue, unknown)
        self._emit("deal", {"words": list(dialogue.table.words)})
        self._run(playing.begin(dialogue, aloud, self.dealer.unsettled))
        self.playback.prepare(announcements.read_backs(dialogue))

    def _run(self, stepped: Dialogue) -> None:
        self.state, effects = stepped.state, deque(stepped.effects)
        while effects:
            effects.extendleft(reversed(self._carry_out(effects.popleft())))

    def _carry_out(self, effect: signals.Effect) -> Sequence[signals.Effect]:
        """Return the effects that follow from it."""
        match effect:
            case signals.Say(text):
                if not isinstance(self.state.pending, Beat):
                    self.hearing.interrupt()
                self.playback.say(effect, self.now)
                self._emit("say", {"text": text})
            case signals.Chime(name):
                self.playback.chime(name)
            case signals.Hush():
                self.playback.hush(self.now)
            case signals.Event(name, fields):
                self._emit(name, fields)
            case signals.NewGame(words):
                self.new_game(words)
            case signals.LeaveSetUp() if not self.starting:
                self.leaving = effect
            case signals.SameSpymasters(same):
                self.settle_spymasters(same)
            case signals.Play(request):
                before, was_saved = self.dialogue.table, not self.dealer.unsaved
                self.dealer.play(request)
                if was_saved and self.dealer.unsaved:
                    self.aside("not_saved")
                stepped = turn_taking.step(self.dialogue, signals.Played(effect, before))
                self.state = stepped.state
                return stepped.effects
        return ()
