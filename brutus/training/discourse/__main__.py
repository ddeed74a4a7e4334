"""Rewrites one of the fitted files of `brutus/discourse/data`. The ranker needs the types.

for file in types ranker; do python -m brutus.training.discourse $file $DATA; done
"""

import argparse
import json
from pathlib import Path

from brutus.core.documents import Document
from brutus.discourse.names.references import read
from brutus.discourse.wordlists import DATA, WEIGHTS_FORMAT_VERSION
from brutus.training.discourse.articles import TRAINING_LABELS, parse, read_articles
from brutus.training.discourse.classifier import article_types, fit_classifier, typed_texts
from brutus.training.discourse.ranker import fit_ranker, stored_ranker


def types(data: Path) -> object:
    texts = {str(number): text for number, text in enumerate(typed_texts(data))}
    articles = read_articles(TRAINING_LABELS, data)
    documents = [Document(id=name, text=text) for name, (text, _) in texts.items()]
    documents += [article.document for article in articles.values()]
    answers = {name: text.types for name, text in texts.items()}
    answers |= {name: article_types(article) for name, article in articles.items()}
    return fit_classifier(parse(documents), answers)


def ranker(data: Path) -> object:
    articles = read_articles(TRAINING_LABELS, data)
    views = parse(article.document for article in articles.values())
    return stored_ranker(fit_ranker([read(view) for view in views], articles))


def write(name: str, weights: object) -> None:
    stored = {"format_version": WEIGHTS_FORMAT_VERSION, "weights": weights}
    (DATA / f"{name}.json").write_text(json.dumps(stored, separators=(",", ":")) + "\n")


def main() -> None:
    fitters = {"types": types, "ranker": ranker}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", choices=fitters)
    parser.add_argument("data", type=Path, help="the folder with entities/, news/ and text/")
    arguments = parser.parse_args()
    write(arguments.file, fitters[arguments.file](arguments.data))


if __name__ == "__main__":
    main()
