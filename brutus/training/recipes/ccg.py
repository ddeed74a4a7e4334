"""The recipe of the bundled `ccg` model."""

from collections.abc import Sequence
from dataclasses import replace

from brutus.core.settings.fitting import FitSettings
from brutus.features.records import feature_table
from brutus.formats.propbank.frames import read_all_frames
from brutus.formats.treebank.converted import read_treebank
from brutus.model.folder import save_model
from brutus.training.maxent.adagrad import fit_by_adagrad
from brutus.training.maxent.card import write_card
from brutus.training.maxent.fitting import fit_model

# The cuts keep the folder under 15 MB.
CCG_SETTINGS = FitSettings(
    features=("ccg", "parg", "mapping", "conjunctions", "frames"),
    min_feature_count=4,
    max_labeler_features=100_000,
)
CCG_DATA = (
    "The English Web Treebank's training split: words from Universal Dependencies' "
    "UD_English-EWT, trees and roles from the PropBank project's propbank-release (CC BY-SA 4.0)",
    "MASC: trees from the Open American National Corpus, which it offers free of restriction, "
    "and roles from propbank-release (CC BY-SA 4.0)",
    "OntoNotes' news training split as tags, trees and roles without the words, "
    "from propbank-release (CC BY-SA 4.0)",
    "The PropBank project's frame files, release 3.1 (CC BY-SA 4.0)",
)
_NOTES = """\
## Use and limits

This is the default model for CCG derivations, such as C&C's, and it reads no other view. Its
training derivations were converted from the trees above, so it has never seen a parser's mistakes,
and its confidence is calibrated for a correct derivation. `docs/paper.md` has its scores.

The weights derive from data under CC BY-SA 4.0, and are offered under that licence."""


def build_ccg_model(treebanks: Sequence[str], frames: str | None, output: str) -> None:
    """Fit the model to the converted EWT training split, MASC and wordless news, with no Spark."""
    sentences = (s for uri in treebanks for s in read_treebank(uri, auxiliaries=True))
    model = fit_model(
        feature_table(replace(sentence, tree=None, dependencies=None) for sentence in sentences),
        CCG_SETTINGS,
        fit_by_adagrad,
        frames=read_all_frames(frames, examples=False) if frames else (),
        data=CCG_DATA,
    )
    save_model(replace(model, card=write_card(model.description, "The ccg model", _NOTES)), output)
