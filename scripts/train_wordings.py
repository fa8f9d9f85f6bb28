"""Fit a pack's wordings.npz to its wordings.txt: python -m scripts.train_wordings LANGUAGE

It needs PyTorch (`pip install ".[train]"`), and takes a few minutes.
"""

import random
import sys
from collections import Counter
from typing import NamedTuple

import numpy as np
import torch
import wordfreq
from torch import nn
from torch.nn import functional

from scripts.wording_lines import read_lines
from voice_game.language import tagger
from voice_game.language.commands import Intent
from voice_game.language.grammar import Grammar
from voice_game.language.pack import Pack, find
from voice_game.language.tagger import Token
from voice_game.language.words.deck import deck
from voice_game.text import tokens_of

NETWORKS, EPOCHS, BATCH, WIDTH, STATE = 3, 18, 128, 48, 80
# The kinds whose card or clue word is wanted, and those that may be acted on without a question.
WITH_SLOT = {"touch", "point", "point_instead", "cover", "clue", "clue_word", "new_word", "new_clue"}
TALK = {"talk", "remark", "objection", "unfinished"}
# The pack's own phrases are lines too, and the commonest: each intent's are drawn this often in an epoch.
PHRASES = Counter({"clue": 300, "touch": 40, "point": 60, "pass": 20, "yes": 30, "no": 30})
SAME_KIND = {Intent.NAMED_CLUE: "clue"}


class Example(NamedTuple):
    kind: str
    tokens: list[Token]
    slot: list[int]
    number: int | None


class Examples:
    """Fills the lines' slots afresh for every epoch, and varies them as speech and typing do."""

    def __init__(self, pack: Pack, chance: random.Random) -> None:
        self.chance, self.grammar, self.lines = chance, Grammar(pack), read_lines(pack)
        self.teams = pack.read("announcements")["teams"]
        self.team_endings = ["", *(plural for end, plural in pack.read("phrases")["plurals"] if not end)]
        self.articles = pack.read("phrases")["articles"]
        counts = Counter(tagger.plain(Token(word)) for _, line in self.lines for word in tokens_of(line))
        self.words = sorted(word for word, count in counts.items() if count > 1)
        common = wordfreq.top_n_list(pack.code, 20_000)
        self.nouns = [word for word in common if word.isalpha() and len(word) > 2 and self.grammar.may_be_card(word)]
        self.deck, self.small = deck(pack), sorted(self.grammar.small_words)
        self.numbers = {name for names in self.grammar.numbers.values() for name in names}
        self.remarks = [line for kind, line in self.lines if kind == "remark" and not {"{", "?"} & set(line)]
        # Talk about a card, cut off before it: what leads up to a move that is not meant.
        starts = (
            line.partition("{card}")[0].split() for kind, line in self.lines if kind == "talk" and "{card}" in line
        )
        self.beginnings = sorted({" ".join(words[:-cut]) for words in starts for cut in (1, 2) if len(words) > cut + 1})
        kinds = {kind for kind, _ in self.lines}
        self.phrases: dict[str, list[str]] = {}
        for intent, patterns in self.grammar.patterns.items():
            usable = [" ".join(p) for p in patterns if not {"{row}", "{letters}"} & set(p)]
            if (kind := SAME_KIND.get(intent, str(intent))) in kinds and usable:
                self.phrases.setdefault(kind, []).extend(usable * (20 if intent is Intent.CLUE else 1))
        self.moves = {pair for kind, line in self.lines if kind not in TALK for pair in self._pairs(line)}

    def epoch(self) -> list[Example]:
        drawn = [
            (kind, self.chance.choice(all_)) for kind, all_ in self.phrases.items() for _ in range(8 + PHRASES[kind])
        ]
        unfinished = [("unfinished", line) for line in self.chance.sample(self.beginnings, len(self.beginnings) // 2)]
        return [self.filled(kind, line) for kind, line in [*self.lines, *drawn, *unfinished]]

    def seen(self) -> set[str]:
        """Each kind's words and pairs of words, for telling a usual wording from a strange one."""
        found = set()
        for kind, line in self.lines:
            # Of talk, only what is shaped like a clue is kept: "season three".
            *start, last = tokens_of(line)
            if kind in TALK and len(start) == 1 and (last == "{number}" or last in self.numbers):
                found.add(f"talk {tagger.plain(Token(start[0]))} {{number}}")
        for kind, line in [*self.lines, *((kind, line) for kind, lines in self.phrases.items() for line in lines)]:
            for team in self.teams.values() if kind not in TALK else ():
                words = tokens_of(line.replace("{team}", team.lower()))
                words = [word for word in words if word != ","]
                tokens = [Token(word, number=word == "{number}" or word in self.numbers) for word in words]
                slot = [n for n, word in enumerate(words) if word in ("{card}", "{word}")]
                found |= {f"{kind} {piece}" for piece in tagger.wording(tokens, slot)[1]}
        return found

    def filled(self, kind: str, line: str) -> Example:
        chance, words = self.chance, tokens_of(line)
        # Without its question mark, "we pick whale?" would be a move.
        if "?" in words and chance.random() < 0.5 and not (kind in TALK and self._pairs(line) <= self.moves):
            words = [word for word in words if word != "?"] or words
        if chance.random() < 0.45:
            words = [word for word in words if word != ","]
        if kind in ("clue", "touch", "pass", "talk") and "?" not in words and chance.random() < 0.06:
            remark = tokens_of(chance.choice(self.remarks))
            words = [*remark, ",", *words] if chance.random() < 0.6 else [*words, ",", *remark]
        while chance.random() < 0.13:
            words = [*tokens_of(chance.choice(self.grammar.before)), *[","] * chance.randrange(2), *words]
        if "{number}" in words[1:] and chance.random() < 0.3:
            at = words.index("{number}", 1)
            words[at:at] = [","] if words[at - 1] == "{word}" else []
        team, same = chance.choice(list(self.teams)), {"{card}": self._card(), "{word}": self._clue_word()}
        tokens, slot, number = [], [], None
        for word in words:
            if word == "{card}" and chance.random() < 0.12:
                tokens += [Token(each) for each in tokens_of(chance.choice(self.articles)) if len(each) > 1]
            if word in same:
                filling = same[word] if kind not in TALK else self._card() if word == "{card}" else self._clue_word()
                slot += range(len(tokens), len(tokens) + len(filling)) if kind in WITH_SLOT else []
                tokens += filling
            elif word == "{number}":
                number = len(tokens)
                tokens.append(Token(self._number(), number=True))
            elif word == "{team}":
                tokens.append(Token(self.teams[team].lower() + chance.choice(self.team_endings)))
            else:
                # Any noun may also lie on the table.
                on_table = len(word) > 3 and self.grammar.may_be_card(word) and chance.random() < 0.02
                tokens.append(Token(word, on_table, word in self.numbers))
        return Example(f"{team}_clues" if kind == "team_clues" else kind, tokens, slot, number)

    def _pairs(self, line: str) -> set[str]:
        return tagger.wording([Token(word) for word in tokens_of(line) if word not in ",?"], ())[1]

    def _noun(self) -> str:
        return self.chance.choice(self.chance.choice([self.deck, self.nouns, self.nouns[:4000]]))

    def _card(self) -> list[Token]:
        """A card may be misheard, and is then on no table."""
        on_table = self.chance.random() < 0.85
        words = tokens_of(f"{self._noun()} {self._noun()}" if self.chance.random() < 0.03 else self._noun())
        return [Token(word, on_table) for word in words]

    def _clue_word(self) -> list[Token]:
        draw = self.chance.random()
        text = (
            f"{self._noun()} {self._noun()}" if draw < 0.05 else self.chance.choice(self.small) if draw < 0.08 else ""
        )
        on_table = self.chance.random() < 0.05
        return [Token(word, on_table, word in self.numbers) for word in tokens_of(text or self._noun())]

    def _number(self) -> str:
        """Mostly its name or digit, and now and then a word that only sounds like it."""
        numbers = self.grammar.numbers
        names = self.chance.choice([*numbers.values(), *[numbers[2], numbers[3]] * 3])
        return self.chance.choice(names if self.chance.random() < 0.12 else [names[0], *names[:2]])


class Network(nn.Module):
    def __init__(self, rows: int, kinds: int) -> None:
        super().__init__()
        self.embedding = nn.EmbeddingBag(rows, WIDTH, mode="sum")
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.gru = nn.GRU(WIDTH, STATE, batch_first=True, bidirectional=True)
        self.kinds, self.tags, self.dropout = nn.Linear(4 * STATE, kinds), nn.Linear(2 * STATE, 2), nn.Dropout(0.25)

    def forward(self, batch: list[list[tuple[list[int], list[int]]]]) -> tuple[torch.Tensor, torch.Tensor]:
        """All the lines of a batch have the same length."""
        bags = [bag for line in batch for bag in line]
        rows = torch.tensor([row for whole, letters in bags for row in (*whole, *letters)])
        shares = torch.tensor(
            [x for whole, letters in bags for x in [1.0] * len(whole) + [1 / len(letters)] * len(letters)]
        )
        starts = torch.tensor([0, *(len(whole) + len(letters) for whole, letters in bags[:-1])]).cumsum(0)
        states, _ = self.gru(self.dropout(self.embedding(rows, starts, shares).view(len(batch), -1, WIDTH)))
        states = self.dropout(states)
        return self.kinds(torch.cat([states.amax(1), states.mean(1)], 1)), self.tags(states)


def fit(examples: Examples, kinds: list[str]) -> dict[str, np.ndarray]:
    words, chance = {word: row for row, word in enumerate(examples.words, tagger.FIRST_WORD)}, examples.chance
    network = Network(tagger.FIRST_WORD + len(words), len(kinds))
    optimiser = torch.optim.AdamW(network.parameters(), weight_decay=0.05, fused=True)
    for epoch in range(EPOCHS):
        optimiser.param_groups[0]["lr"] = 8e-3 * min(1, 2 * (1 - epoch / EPOCHS))
        by_length: dict[int, list[Example]] = {}
        for example in sorted(examples.epoch(), key=lambda _: chance.random()):
            by_length.setdefault(len(example.tokens), []).append(example)
        batches = [same[at : at + BATCH] for same in by_length.values() for at in range(0, len(same), BATCH)]
        for batch in chance.sample(batches, len(batches)):
            # Forgetting a word now and then teaches what to make of one that was never seen.
            bags = [[tagger.rows(t, words if chance.random() > 0.08 else {}) for t in each.tokens] for each in batch]
            guessed, tags = network(bags)
            wanted = torch.tensor([[[n in e.slot, n == e.number] for n in range(len(e.tokens))] for e in batch])
            tagged = torch.tensor([each.kind not in TALK for each in batch])
            labels = torch.tensor([kinds.index(each.kind) for each in batch])
            loss = functional.cross_entropy(guessed, labels, reduction="sum")
            loss += functional.binary_cross_entropy_with_logits(tags[tagged], wanted[tagged].float(), reduction="sum")
            optimiser.zero_grad()
            (loss / BATCH).backward()
            nn.utils.clip_grad_norm_(network.parameters(), 2.0)
            optimiser.step()
    names = {
        name: name.removeprefix("gru.").replace(".", "_").replace("embedding_weight", "embedding")
        for name in network.state_dict()
    }
    return {names[name]: weights.numpy() for name, weights in network.state_dict().items()}


def main() -> None:
    pack = find(sys.argv[1])
    torch.manual_seed(0)
    torch.set_num_threads(1)
    examples = Examples(pack, random.Random(0))
    kinds = sorted({example.kind for example in examples.epoch()})
    networks = [fit(examples, kinds) for _ in range(NETWORKS)]
    weights = {name: np.stack([each[name] for each in networks]).astype(np.float16) for name in networks[0]}
    seen = np.frombuffer("\n".join(sorted(examples.seen())).encode(), np.uint8)
    np.savez_compressed(pack.folder / tagger.FILE, kinds=kinds, words=examples.words, seen=seen, **weights)


if __name__ == "__main__":
    main()
