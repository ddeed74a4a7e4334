import json

import pytest

from brutus.core.errors import InputError
from brutus.discourse.names.references import read, resolve
from brutus.training.discourse.articles import TRAINING_LABELS, parse, read_articles
from brutus.training.discourse.classifier import article_types, fit_classifier
from brutus.training.discourse.ranker import fit_ranker

TEXT = "Ana Ortiz met Tom Lund at Acme Corp in Lyon on Navy Day. He left."


def write_labels(folder, length):
    def entity(kind, name, **heads):
        at = TEXT.index(name)
        return {"type": kind, "names": [[at, at + len(name)]], "heads": {"name": [at], **heads}}

    entities = [
        entity("person", "Ana Ortiz"),
        entity("person", "Tom Lund", pronoun=[TEXT.index("He")]),
        entity("organization", "Acme Corp"),
        entity("place", "Lyon"),
        entity("other", "Navy Day"),
    ]
    row = {"format_version": 1, "file": "news.jsonl", "length": length, "entities": entities}
    names = [str(number) for number in range(8)]
    (folder / "news.jsonl").write_text(
        "\n".join(json.dumps({"id": n, "text": TEXT}) for n in names)
    )
    lines = [json.dumps(row | {"id": name, "unnamed": {}, "speakers": []}) for name in names]
    (folder / "labels.jsonl").write_text("\n".join(lines))
    return folder / "labels.jsonl"


def test_the_models_learn_their_labels(tmp_path):
    articles = read_articles(write_labels(tmp_path, len(TEXT)), tmp_path)
    (view,) = parse(article.document for article in articles.values())

    types = fit_classifier([view], {name: article_types(each) for name, each in articles.items()})
    assert types["word=lyon"].index(max(types["word=lyon"])) == 2

    reading = read(view)
    entity = resolve(reading, fit_ranker([reading], articles)).entity
    assert reading.entities.name[entity[view.tokens.form.tolist().index("He")]] == "Tom Lund"


def test_labels_for_another_text_are_refused(tmp_path):
    with pytest.raises(InputError, match="line 1"):
        read_articles(write_labels(tmp_path, len(TEXT) + 1), tmp_path)


def test_the_training_labels_point_at_words(data):
    for article in read_articles(TRAINING_LABELS, data).values():
        assert all(article.document.text[start].strip() for start in article.heads)
