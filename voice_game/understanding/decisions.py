"""From a recogniser's evidence about one utterance to what was meant."""

from dataclasses import replace

from voice_game.audio.samples import Samples
from voice_game.language.language import Language
from voice_game.language.phrases import Expected, Heard
from voice_game.recognition.evidence import Hurry, Recogniser, Scores
from voice_game.understanding import scores, spoken_wordings, transcripts


def understand(
    recogniser: Recogniser,
    language: Language,
    audio: Samples,
    expected: Expected,
    hurry: Hurry = None,
    thorough: bool = False,
) -> Heard:
    """Take further opinions for as long as they could matter. With `hurry`, the answer only decides the tick.

    If `thorough`, even plain talk gets every opinion.
    """
    heard, evidence, in_own_words, doubted = Heard(), None, False, False
    for evidence in recogniser.evidence(audio, expected, hurry):
        if isinstance(evidence, Scores):
            heard, final = scores.weigh(evidence, language.grammar, expected)
            if hurry:
                return heard
            in_own_words = spoken_wordings.worth_a_look(evidence, language, expected, heard)
            doubted = spoken_wordings.doubted(evidence, language, expected, heard)
        else:
            heard, final = transcripts.compare(evidence, language, expected)
        if final and not (in_own_words or doubted or thorough):
            break
    if not isinstance(evidence, Scores):
        return heard
    freely = spoken_wordings.weigh(evidence, language, expected) if in_own_words else None
    return replace(freely or replace(heard, sure=heard.sure and not doubted), transcripts=tuple(evidence.transcripts))
