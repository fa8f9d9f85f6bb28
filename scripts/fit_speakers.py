"""Fit models/speakers/comparison.npz, and report on speakers that the fit never heard.

python scripts/fit_speakers.py --corpus FOLDER... --voices FOLDER...

A corpus has human.tsv or synthetic.tsv, with the columns path, kind and speaker. Its kinds "room" and "noise" are room
responses and noises. Under --voices, each folder of recordings is one more person (see models/speakers/README.md).
"""

import argparse
import csv
import random
import zlib
from collections import defaultdict
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
import soundfile
import soxr
from scipy.linalg import eigh
from scipy.ndimage import gaussian_filter1d
from scipy.signal import fftconvolve, istft, stft
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from voice_game.audio.samples import RATE
from voice_game.recognition.speakers import FOLDER, Speakers, evidence, project

SHORTEST, LONGEST = 0.4, 2.5
# The room of each table, and its speech over noise in dB.
TABLES = (*(("measured", level) for level in (15, 15, 15, 8, 25, 12)), ("dry", 45), ("simulated", 15))
# People turn their heads and raise their voices, and must not become someone else by it.
MANNERS = ("usual",) * 7 + ("moved",) * 2 + ("raised",)
# For each projected cue: the axes that are kept, and how far the few speakers' covariance is shrunk.
AXES = {"voice": (64, 1.0), "spectrum": (30, 0.03)}
THRESHOLDS = (0.03, 0.1, 0.2, 0.5)
FOLDS, STRANGERS = 4, 12_000


def read(path):
    audio, rate = soundfile.read(path, dtype="float32", always_2d=True)
    return soxr.resample(audio.mean(axis=1), rate, RATE)


def trim(audio):
    energy = fftconvolve(audio * audio, np.ones(320) / 320, "same")
    loud = np.flatnonzero(energy >= energy.max() / 1000)
    return audio[max(0, loud[0] - 160) : loud[-1] + 160]


def find_recordings(corpora, voices):
    """The files of each (source, speaker), and of the rooms and noises."""
    speech, other = defaultdict(set), defaultdict(set)
    for manifest in (file for folder in corpora for file in sorted(folder.glob("*.tsv"))):
        for row in csv.DictReader(manifest.read_text(encoding="utf-8").splitlines(), delimiter="\t"):
            if row["kind"] in ("room", "noise"):
                other[row["kind"]].add(manifest.parent / row["path"])
            elif row["speaker"] != "ami":  # Meetings, with several people in a clip.
                speech[manifest.stem, row["speaker"]].add(manifest.parent / row["path"])
    for folder in voices:
        for file in (file for file in folder.rglob("*.*") if file.suffix in (".ogg", ".wav", ".opus")):
            # A folder's files in another format were recorded at another time, often by someone else.
            language = file.relative_to(folder).parts[0][:2]
            speech["voices", f"{language} {file.parent} {file.suffix} {soundfile.info(file).samplerate}"].add(file)
    return speech, *([read(file) for file in sorted(other[kind])] for kind in ("room", "noise"))


def raise_voice(audio, rng):
    """Two to five semitones higher and brighter, with the formants where they were."""
    factor = 2 ** (rng.uniform(2, 5) / 12)
    hertz, _, spectrum = stft(soxr.resample(audio, RATE * factor, RATE), RATE, nperseg=512)
    envelope = np.sqrt(gaussian_filter1d(abs(spectrum) ** 2, 5, axis=0)) + 1e-7
    wanted = envelope[np.minimum(np.round(np.arange(257) * factor).astype(int), 256)]
    brighter = 10 ** (rng.uniform(0, 6) * np.minimum(hertz / 2000, 1) / 20)
    return istft(spectrum * wanted / envelope * brighter[:, None], RATE)[1].astype(np.float32)


def in_room(speech, response, noise, level, rng):
    """As a detector of speech would cut it, with a little of the room on either side."""
    speech = np.pad(speech, rng.integers(0, RATE // 6, 2))
    heard = fftconvolve(speech, response[max(0, abs(response).argmax() - 30) :])[: len(speech)]
    part = noise.take(rng.integers(len(noise)) + np.arange(len(heard)), mode="wrap")
    return (heard / heard.std() + part / noise.std() / 10 ** (level / 20)).astype(np.float32) / 30


class Clip(NamedTuple):
    source: str
    speaker: str
    table: int
    manner: str
    audio: np.ndarray


def is_fitted_on(source, speaker):
    """The corpora's people are all kept for the report, and so are half of the Kokoro voices."""
    return source == "voices" or (speaker.startswith("kokoro") and zlib.crc32(speaker.encode()) % 2 == 0)


def simulated_response(rng):
    time = np.arange(RATE // 2) / RATE
    return np.append(1, rng.normal(0, rng.uniform(0.02, 0.06), len(time)) * np.exp(-time / rng.uniform(0.04, 0.09)))


def make_clips(speech, responses, noises):
    """Seat everyone at each table, and have them say things of every length, never the same recording twice."""
    rng = np.random.default_rng(0)
    rooms = {"measured": responses, "dry": [np.ones(1)] * 2, "simulated": [simulated_response(rng) for _ in range(12)]}
    hiss = rng.normal(size=10 * RATE)
    for (source, speaker), files in sorted(speech.items()):
        if len(files) < (10 if source == "voices" else 2):
            continue
        files = sorted(files)
        recordings = [trim(audio) for n in rng.permutation(len(files))[:60] if (audio := read(files[n])).any()]
        for table, (room, level) in enumerate(TABLES):
            seat, *elsewhere = rng.permutation(len(rooms[room]))
            noise = noises[table % len(noises)] if room == "measured" else hiss
            unused = [recordings[n] / recordings[n].std() for n in rng.permutation(len(recordings))]
            # Played faster or slower, a voice is someone else's: more speakers to fit on.
            pace = rng.uniform(0.87, 1.15) if is_fitted_on(source, speaker) else 1
            for manner in rng.permutation(MANNERS):
                length, parts = int(RATE * SHORTEST * (LONGEST / SHORTEST) ** rng.random()), []
                while unused and sum(map(len, parts)) < length and (len(files) >= 10 or not parts):
                    parts.append(unused.pop())
                if not parts:
                    break
                said = soxr.resample(np.concatenate(parts)[:length], RATE * pace, RATE)
                said = raise_voice(said, rng) if manner == "raised" else said
                response = rooms[room][rng.choice(elsewhere) if manner == "moved" else seat]
                yield Clip(source, speaker, table, manner, in_room(said, response, noise, level, rng))


def person(clip):
    """Recordings in one language may be one person's, so they are neither strangers nor in different folds."""
    return clip.speaker[:2] if clip.source == "voices" else clip.speaker


def group_means(values, groups):
    """For each value, the mean of its group."""
    names, group = np.unique(groups, return_inverse=True)
    return np.array([values[group == n].mean(axis=0) for n in range(len(names))])[group]


def fit_axes(clips, measured):
    """Linear discriminant analysis, with each axis weighted by how reliable it is."""
    fitted = {}
    for name, (count, shrinkage) in AXES.items():
        cues = np.array([cues[name] for _, cues in measured])
        sitting = group_means(cues, [f"{clip.speaker} {clip.table}" for clip in clips])
        # What a whole table shares, its room and its noise, must not make two people alike.
        shared = group_means(cues, [f"{clip.source} {clip.table}" for clip in clips])
        within = np.cov((cues - sitting).T)
        within += shrinkage * within.diagonal().mean() * np.eye(len(within)) + np.cov(shared.T)
        ratios, axes = eigh(np.cov((sitting - shared).T), within)
        fitted[f"{name}.mean"] = cues.mean(axis=0)
        fitted[f"{name}.axes"] = (axes[:, -count:] * np.sqrt(ratios[-count:] / (1 + ratios[-count:]))).astype("f")
    return fitted


def compare(clips, measured, fitted):
    """Pairs at one table and from one source: all that are one speaker's, and a sample of the rest."""
    prints = [project(*entry, fitted) for entry in measured]
    groups, same, different = defaultdict(list), [], []
    for n, clip in enumerate(clips):
        groups[clip.source, clip.table].append(n)
    for a, b in (pair for group in groups.values() for pair in combinations(group, 2)):
        if clips[a].speaker == clips[b].speaker:
            same.append((a, b))
        elif person(clips[a]) != person(clips[b]):
            different.append((a, b))
    pairs = np.array(same + random.Random(0).sample(different, min(STRANGERS, len(different))))
    return pairs, np.array([evidence(prints[a], prints[b]) for a, b in pairs]), np.arange(len(pairs)) < len(same)


def select(clips, measured, wanted):
    return zip(*((clip, entry) for clip, entry in zip(clips, measured, strict=True) if wanted(clip)), strict=True)


def fit(clips, measured):
    # The weights are fitted on speakers that the axes were not, or they would be too sure of strangers.
    people, terms, same = sorted({person(clip) for clip in clips}), [], []
    for fold in (people[n::FOLDS] for n in range(FOLDS)):
        axes = fit_axes(*select(clips, measured, lambda clip, fold=fold: person(clip) not in fold))
        _, more, truth = compare(*select(clips, measured, lambda clip, fold=fold: person(clip) in fold), axes)
        terms.extend(more)
        same.extend(truth)
    model = LogisticRegression(C=100, class_weight="balanced", fit_intercept=False, solver="newton-cholesky")
    return {**fit_axes(clips, measured), "weights": model.fit(terms, same).coef_[0]}


def pitch(audio):
    """In hertz, over the louder frames. The cube root keeps one strong harmonic from passing for it."""
    hertz, _, spectrum = stft(audio, RATE, nperseg=1024)
    correlation = np.fft.irfft(np.cbrt(abs(spectrum.T) ** 2) * np.clip(1.5 - hertz / 2000, 0, 1))[:, 30:250]
    peaks = correlation.max(axis=1)
    return np.median(RATE / (30 + correlation.argmax(axis=1)[peaks >= np.median(peaks)]))


def report(title, clips, measured, fitted):
    """Split is one person called two, the costly error. Missed is two people called one."""
    pairs, terms, same = compare(clips, measured, fitted)
    chance = expit(terms @ fitted["weights"])
    manners = np.array([clip.manner for clip in clips])[pairs]
    usual = (manners == "usual").all(axis=1)
    shorter = np.array([len(clip.audio) / RATE for clip in clips])[pairs].min(axis=1)
    pitches = defaultdict(list)
    for clip in clips:
        pitches[clip.speaker].append(pitch(clip.audio))
    semitones = {speaker: 12 * np.log2(np.median(hertz)) for speaker, hertz in pitches.items()}
    similar = np.ptp(np.array([semitones[clip.speaker] for clip in clips])[pairs], axis=1) < 2
    rows = {
        "all": np.ones_like(same),
        "same seat and voice": usual,
        "  both 1 s or more": usual & (shorter >= 1),
        "  one under 0.6 s": usual & (shorter < 0.6),
        "  pitch within 2 semitones": usual & similar,
        "moved": (manners == "moved").any(axis=1),
        "raised voice": (manners == "raised").any(axis=1),
    }
    print(f"\n{title}: {len(pitches)} speakers. Per cent missed (at a threshold), then per cent split/missed")
    heads = ("0.5% split", "2% split", *(f"below {threshold}" for threshold in THRESHOLDS))
    print(f"{'':27}{'same/different':>14}", *(f"{head:>12}" for head in heads))
    for name, kept in rows.items():
        one, two = chance[kept & same], chance[kept & ~same]
        cells = [f"{100 * np.mean(two >= at):.0f} ({at:.3f})" for at in np.quantile(one, [0.005, 0.02])]
        cells += [f"{100 * np.mean(one < at):.1f}/{100 * np.mean(two >= at):.0f}" for at in THRESHOLDS]
        print(f"{name:27}{f'{len(one)}/{len(two)}':>14}", *(f"{cell:>12}" for cell in cells))
    even = np.where(same, 1 / same.sum(), 1 / (~same).sum())
    bins = np.digitize(chance, [0.02, 0.1, 0.3, 0.5, 0.7, 0.9, 0.98])
    means = ([np.average(of[bins == n], weights=even[bins == n]) for of in (chance, same)] for n in np.unique(bins))
    print("said/true:", *(f"{said:.3f}/{true:.3f}" for said, true in means))


def fit_and_report(clips, measured):
    fitted = fit(*select(clips, measured, lambda clip: is_fitted_on(clip.source, clip.speaker)))
    np.savez(FOLDER / "comparison.npz", **fitted)
    unheard = defaultdict(list)
    for clip, entry in zip(clips, measured, strict=True):
        if not is_fitted_on(clip.source, clip.speaker):
            unheard[f"{clip.source} voices, {TABLES[clip.table][0]} room"].append((clip, entry))
    for title, heard in sorted(unheard.items()):
        report(title, *zip(*heard, strict=True), fitted)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--corpus", type=Path, nargs="+", required=True)
    parser.add_argument("--voices", type=Path, nargs="+", required=True)
    args = parser.parse_args()
    speakers = Speakers()
    clips = make_clips(*find_recordings(args.corpus, args.voices))
    heard = [(clip, entry) for clip in clips if (entry := speakers.measure(clip.audio))[1]]
    fit_and_report(*zip(*heard, strict=True))


if __name__ == "__main__":
    main()
