"""How many of QANom's event nouns a model finds, in its development split.

    python benchmarks/nouns.py $DATA [--model M]

QANom judges only the nouns that are related to a verb, so precision is over those.
"""

import argparse
from pathlib import Path

from brutus.core.documents import Document
from brutus.core.sentences import Sentence
from brutus.evaluation.counts import Counts
from brutus.model.folder import load_model
from brutus.pipeline.stream import label_entries
from brutus.training.network.data.examples import UNLABELLED, YES
from brutus.training.recipes.word_corpora import read_qanom


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder with qanom/")
    parser.add_argument("--model", default="news")
    arguments = parser.parse_args()
    examples = list(read_qanom(arguments.data / "qanom" / "annot.dev.csv.xz"))
    documents = (Document(text=" ".join(x.words), sentence=Sentence(x.words)) for x in examples)
    batches = label_entries(documents, load_model(arguments.model))
    records = (own for batch in batches for own in batch.records["propositions"].to_pylist())
    counts = Counts()
    for example, propositions in zip(examples, records, strict=True):
        labels = example.labels["nouns"]
        found = (each["token"] for each in propositions if labels[each["token"]] != UNLABELLED)
        counts.add((token for token, label in enumerate(labels) if label == YES), found)
    print(f"| Event nouns | {counts.correct + counts.missed} |")
    print(f"| Found | {counts.recall:.1f}% |\n| Precision | {counts.precision:.1f}% |")


if __name__ == "__main__":
    main()
