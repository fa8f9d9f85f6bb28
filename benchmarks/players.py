"""Simulated players, who chat, make moves by voice, and repeat or correct themselves when misheard."""

import random
from collections import Counter
from collections.abc import Callable, Sequence

from benchmarks.scenes import Author
from benchmarks.speech import filled
from benchmarks.stages import Stage
from voice_game.game.moves import Clue, Foul, Identity, Pass, Touch
from voice_game.game.table import Phase, Table
from voice_game.language.commands import Intent
from voice_game.text import fold

# By voice, before someone goes to the keyboard; and replies to the referee in each try.
TRIES, REPLIES = 5, 3
# The share of touches that are aimed at an own agent.
SKILL = 0.8
# Few, so that their speech can be kept.
LINES_A_CARD = 3
# Seconds for a beat to run out.
BEAT_OVER = 1.5


class Stuck(Exception):
    """Not even a typed move was taken."""


class Players:
    def __init__(self, stage: Stage, author: Author, cards: Sequence[str], seed: int, think: float, pause: float):
        """`think` is the mean number of seconds before a move, and `pause` between lines of talk."""
        self.counts: Counter[str] = Counter()
        self._stage, self._author, self._cards = stage, author, cards
        self._chance, self._think, self._pause = random.Random(seed), think, pause
        self._deal, self._audited = stage.game()[0], 0

    def play(self, until: float) -> bool:
        """Play the game on the table. Return whether it ended in time."""
        self._deal, self._audited = self._stage.game()[0], 0
        while not self._table.winner and self._stage.now < until:
            self._chat()
            table = self._table
            if table.phase is Phase.CLUE:
                self._clue()
            elif table.clue and table.guesses and table.guesses_left == 1:
                self._pass()
            elif table.phase is Phase.GUESS:
                self._touch()
        return bool(self._table.winner)

    def again(self) -> None:
        def once(attempt: int) -> None:
            if self._asks(self._move("new-game", attempt)):
                self._move("yes", attempt)

        self._insist(once, lambda: self._stage.game()[0] != self._deal, self._example(Intent.NEW_GAME))

    @property
    def _table(self) -> Table:
        return self._stage.game()[1]

    def _chat(self) -> None:
        """Nobody objects to what the referee makes of talk, so that every slip counts."""
        stage, chance = self._stage, self._chance
        ends, had_clue = stage.now + self._think * chance.uniform(0.3, 1.7), self._table.clue is not None
        said = len(self._said())
        while (pause := chance.expovariate(1 / self._pause)) < ends - stage.now:
            stage.wait(pause)
            stage.say(self._remark("talk-guess" if had_clue else "talk-clue"), 0, move=False)
            self.counts["lines of talk"] += 1
        stage.wait(max(ends - stage.now, 1))
        self.counts["spoke unasked"] += len(self._said()) - said
        self._audit()
        if not had_clue and self._table.clue and not self._table.guesses:
            typed = self._example(Intent.NOT_A_CLUE)
            self._insist(lambda attempt: self._move("not-a-clue", attempt), lambda: not self._table.clue, typed)

    def _remark(self, kind: str) -> str:
        lines, table = self._author.speakers.lines[kind], self._table
        if "{" not in (line := self._chance.choice(lines)):
            return str(line)
        card = table.words[self._chance.choice(table.visible)]
        habit = random.Random(f"{card} {self._chance.randrange(LINES_A_CARD) if table.clue else kind}")
        return filled(habit.choice([line for line in lines if "{" in line]), card=card, other=habit.choice(self._cards))

    def _clue(self) -> None:
        author, table = self._author, self._table
        clues = self._chance.sample(author.speakers.clues, len(author.speakers.clues))
        spellings = next(c for c in clues if not any(author.blocks(table.words[card], c[0]) for card in table.visible))
        word, number = spellings[0], random.Random(spellings[0]).randint(1, 3)
        slots = {"word": word, "number": author.number(number)}

        def stands() -> bool:
            clue = self._table.clue
            return clue is not None and clue.number == number and author.language.sounds.same(clue.word, word)

        def once(attempt: int) -> None:
            answer = self._move("clue", attempt, **slots)
            for _ in range(REPLIES):
                if stands() or not answer:
                    break
                right = fold(answer) == fold(" ".join(slots.values())) and self._asks(answer)
                answer = self._move("yes" if right else "wrong-clue", attempt)
            if not stands() and (answer or self._table.clue):
                self._move("not-a-clue", attempt)

        self._insist(once, stands, self._example(Intent.NAMED_CLUE, **slots), Clue)

    def _touch(self) -> None:
        table, key = self._table, self._deal.key
        own = [card for card in table.visible if key[card] is table.team.agent]
        harmless = [card for card in table.visible if key[card] is not Identity.ASSASSIN]
        card = self._chance.choice(own if self._chance.random() < SKILL else harmless)
        word, events = table.words[card], self._stage.events

        def once(attempt: int) -> None:
            first = len(events)
            answer = self._move("touch", attempt, card=word)
            for _ in range(REPLIES):
                marked = [event["word"] for event in events[first:] if event["event"] == "point"][-1:]
                if self._table.log != table.log or not answer:
                    return
                if marked and marked != [word]:
                    self._move("no", attempt)
                    return
                if not self._asks(answer):
                    return
                answer = self._move("yes", attempt) if marked else self._move("word", attempt, card=word)

        typed = self._example(Intent.TOUCH, card=word)
        self._insist(once, lambda: self._table.log != table.log, typed, self._deal.touch(card))

    def _pass(self) -> None:
        log = self._table.log

        def once(attempt: int) -> None:
            events = self._stage.events
            first, answer = len(events), self._move("pass", attempt)
            if any(event["event"] == "point" for event in events[first:]):
                self._move("no", attempt)
            elif self._asks(answer):
                self._move("yes", attempt)

        self._insist(once, lambda: self._table.log != log, self._example(Intent.PASS), Pass)

    def _insist(
        self, once: Callable[[int], object], done: Callable[[], bool], typed: str, meant: object = None
    ) -> None:
        self.counts["moves"] += 1
        for attempt in range(TRIES):
            if attempt == TRIES - 1:
                # Perhaps it took some talk for "stop listening".
                self._move("wake", 0)
            spoken = self.counts["said to the referee"]
            once(attempt)
            self._stage.wait(BEAT_OVER)
            if done():
                self.counts["moves right first time"] += (
                    not attempt and self.counts["said to the referee"] == spoken + 1
                )
                break
        else:
            self.counts["moves typed in the end"] += 1
            self._stage.type(typed)
            if not done():
                raise Stuck(f'"{typed}" got: {self._said()[-1]}')
        self._audit(meant)

    def _move(self, kind: str, attempt: int, **slots: str) -> str:
        """Say it in the way that goes with these words and this try. Return the referee's answer, if any."""
        said, habit = len(self._said()), random.Random(f"{kind} {attempt} {slots}")
        self.counts["said to the referee"] += 1
        self._stage.say(self._author.speakers.line(kind, habit, **slots), attempt, move=True)
        return " ".join(self._said()[said:])

    def _audit(self, meant: object = None) -> None:
        """Count the entries in the game's log that are not what was meant: one entry, or any of one kind."""
        log = self._table.log
        for entry in log[self._audited :]:
            if meant not in (entry, type(entry)):
                self.counts["unasked reveals"] += isinstance(entry, Touch)
                self.counts["unasked ends of turn"] += isinstance(entry, Pass | Foul)
                self.counts["clues taken from talk"] += isinstance(entry, Clue)
        self._audited = len(log)

    def _said(self) -> list[str]:
        return [event["text"] for event in self._stage.events if event["event"] == "say"]

    def _example(self, intent: Intent, **slots: str) -> str:
        return self._author.language.grammar.example(intent, **slots)

    @staticmethod
    def _asks(answer: str) -> bool:
        return answer.endswith("?")
