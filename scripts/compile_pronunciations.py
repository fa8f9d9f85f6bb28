"""Compile grammars/en/pronunciations.txt from the CMU Pronouncing Dictionary.

python scripts/compile_pronunciations.py FOLDER, where FOLDER holds cmudict.dict and its LICENSE.
"""

import sys
from pathlib import Path

from wordfreq import top_n_list

# Rarer words go by the rules in words.toml.
COMMON_WORDS = 50_000
# One letter a sound, so that the distance between two strings counts sounds. The rest are single letters already.
LETTERS = {
    **{"AA": "a", "AE": "@", "AH": "^", "AO": "c", "AW": "W", "AY": "Y", "EH": "E", "ER": "R", "EY": "e"},
    **{"IH": "I", "IY": "i", "OW": "o", "OY": "O", "UH": "U", "UW": "u"},
    **{"CH": "C", "DH": "D", "HH": "h", "JH": "J", "NG": "G", "SH": "S", "TH": "T", "ZH": "Z"},
}


def main(source: Path) -> None:
    common = {word for word in top_n_list("en", COMMON_WORDS) if word.isalpha()}
    ways: dict[str, dict[str, None]] = {}
    for line in (source / "cmudict.dict").read_text(encoding="utf-8").splitlines():
        entry, *phones = line.partition("#")[0].split()
        if (word := entry.partition("(")[0]) in common:
            # Unstressed, these two vowels are one, and the dictionary writes either.
            bare = ["AH" if phone == "IH0" else phone.rstrip("012") for phone in phones]
            ways.setdefault(word, {})["".join(LETTERS.get(phone, phone.lower()) for phone in bare)] = None
    lines = sorted(" ".join([word, *sounds]) for word, sounds in ways.items())
    pack = Path(__file__).parent.parent / "grammars" / "en"
    (pack / "pronunciations.txt").write_text("\n".join(lines) + "\n", encoding="utf-8")
    credit = "pronunciations.txt is compiled from the CMU Pronouncing Dictionary, under this licence.\n\n"
    licence = (source / "LICENSE").read_text(encoding="utf-8")
    (pack / "pronunciations.LICENSE").write_text(credit + licence, encoding="utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
