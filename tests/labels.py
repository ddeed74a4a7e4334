"""Sentences through the whole pipeline, for tests of what it decides."""

from dataclasses import replace

from brutus.core.documents import Document
from brutus.core.propositions import Argument, Proposition
from brutus.pipeline.options import Options
from brutus.pipeline.stream import label_entries


def _labelled(model, sentences, predicates):
    documents = [
        Document(text=" ".join(sentence.words), sentence=sentence, predicates=given)
        for sentence, given in zip(sentences, predicates or [None] * len(sentences), strict=True)
    ]
    for result in label_entries(documents, model, Options(predicates="verbs", keep_parses=True)):
        assert not result.rejects
        yield from zip(result.records.to_pylist(), result.sentences, strict=True)


def records_of(model, sentences, predicates=None):
    return [record for record, _ in _labelled(model, sentences, predicates)]


def annotated_by(model, sentences, predicates=None):
    """The sentences with the model's parses and propositions."""

    def proposition(verb):
        spans = (Argument(a["role"], a["token_start"], a["token_end"]) for a in verb["arguments"])
        return Proposition(verb["token"], verb["roleset"], tuple(spans))

    return [
        replace(parse, propositions=tuple(map(proposition, record["propositions"])))
        for record, parse in _labelled(model, sentences, predicates)
    ]
