"""From a recogniser's evidence about one utterance to what was meant."""

from voice_game.audio.samples import Samples
from voice_game.language.language import Language
from voice_game.language.phrases import Expected, Heard
from voice_game.recognition.evidence import Hurry, Recogniser, Scores
from voice_game.understanding import scores, transcripts


def understand(
    recogniser: Recogniser, language: Language, audio: Samples, expected: Expected, hurry: Hurry = None
) -> Heard:
    """Take further opinions for as long as they could matter. With `hurry`, the answer only decides the tick."""
    heard = Heard()
    for evidence in recogniser.evidence(audio, expected, hurry):
        if isinstance(evidence, Scores):
            heard, final = scores.weigh(evidence, language.grammar, expected)
        else:
            heard, final = transcripts.compare(evidence, language, expected)
        if final or hurry:
            break
    return heard
