"""The stages in which a finished model labels sentences for the student.

That takes minutes, where training a teacher and having it label takes many hours.
"""

import logging
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import batched
from pathlib import Path
from typing import Any

import msgspec
import torch
from joblib import Parallel, delayed

from brutus.core.documents import Document
from brutus.core.errors import SettingsError
from brutus.core.propositions import Argument, Proposition
from brutus.core.sentences import Sentence
from brutus.model.folder import load_model
from brutus.pipeline.options import Options
from brutus.pipeline.stream import label_entries
from brutus.training.network.data.examples import Example, example_of, without_closing_commas
from brutus.training.recipes.held_out import HELD_OUT_FILE, SCORED, kept_from_students
from brutus.training.recipes.open_corpora import OpenCorpora
from brutus.training.recipes.raw_text import read_sentences, up_to
from brutus.training.recipes.stages import Stage, content_hash
from brutus.training.recipes.teacher import read_examples

# The most words that are taken from each file.
RAW_TEXT = {
    "news/wikinews.jsonl": None,
    "news/voa-sentences.txt": 500_000,
    "text/wikinews.jsonl.xz": 1_100_000,
    "text/globalvoices.jsonl.xz": None,
    "text/justice-press.jsonl.xz": 60_000,
    "text/oanc.jsonl.xz": 400_000,
}
_PARTLY_LABELLED = ("frame_examples", "qanom", "masc_entities", "wikigold", "named_text")
_LEAST_CONFIDENCE = 0.45  # of each argument, for a verb's roles to be taught
_SENTENCES_OF_A_TASK = 2000

log = logging.getLogger(__name__)


def annotated_stage(corpora: OpenCorpora, annotator: str) -> Stage:
    """A file of examples for each file of raw text, named by its number."""

    def build(folder: Path) -> None:
        held_out = kept_from_students(corpora)

        def sentences(name: str) -> Iterator[Example]:
            own = map(tuple, up_to(RAW_TEXT[name], read_sentences(corpora.path(name))))
            return map(Example, filter(held_out.allows, dict.fromkeys(own)))

        sources = {str(number): partial(sentences, name) for number, name in enumerate(RAW_TEXT)}
        _write_labelled(annotator, sources, folder)

    inputs = corpora.hashes(*RAW_TEXT, HELD_OUT_FILE) | {"words": RAW_TEXT} | _described(annotator)
    needs = [corpora.treebank(name) for name in ("ewt-train", "masc", *SCORED)]
    return Stage(corpora.work, "annotated", build, inputs, needs)


def completed_stage(examples: Stage, annotator: str) -> Stage:
    """The partly labelled corpora, with the annotator's labels where they have none."""
    sources = {name: partial(read_examples, examples, name) for name in _PARTLY_LABELLED}
    build = partial(_write_labelled, annotator, sources)
    return Stage(examples.work, "completed", build, _described(annotator), [examples])


def _described(annotator: str) -> dict[str, object]:
    if not Path(annotator, "model.json").exists():
        raise SettingsError(
            f"the annotator {annotator} is no model folder: `make model` takes it from git history"
        )
    return {"annotator": content_hash(Path(annotator)), "least_confidence": _LEAST_CONFIDENCE}


def _write_labelled(
    annotator: str, sources: Mapping[str, Callable[[], Iterable[Example]]], folder: Path
) -> None:
    """It resumes at a source."""
    parallel = Parallel(torch.get_num_threads())
    label = delayed(partial(labelled, str(Path(annotator).resolve())))
    for name, source in sources.items():
        if not (path := folder / f"{name}.msgpack").exists():
            parts = parallel(map(label, batched(source(), _SENTENCES_OF_A_TASK, strict=False)))
            examples = [example for part in parts for example in part]
            path.with_suffix(".unfinished").write_bytes(msgspec.msgpack.encode(examples))
            path.with_suffix(".unfinished").replace(path)
            log.info("%s: %d words", name, sum(len(example.words) for example in examples))


def labelled(annotator: str, examples: Sequence[Example]) -> list[Example]:
    """With the model's parses and verbs. An example's own labels stand."""
    documents = (Document(text=" ".join(e.words), sentence=Sentence(e.words)) for e in examples)
    options, found = Options(predicates="verbs", keep_parses=True), list[Example]()
    for result in label_entries(documents, load_model(annotator), options):
        verbs = result.records["propositions"].to_pylist()
        found += map(_example, result.sentences, verbs, strict=True)
    return list(map(_merged, examples, found, strict=True))


def _example(parse: Sentence, verbs: Sequence[Mapping[str, Any]]) -> Example:
    """A doubtful verb is still a verb, but its roles are not taught."""
    propositions = {}
    for verb in verbs:
        arguments = (
            Argument(a["role"], a["token_start"], a["token_end"]) for a in verb["arguments"]
        )
        is_sure = all(a["confidence"] >= _LEAST_CONFIDENCE for a in verb["arguments"])
        propositions[Proposition(verb["token"], verb["roleset"], tuple(arguments))] = is_sure
    example = example_of(replace(parse, propositions=tuple(propositions)))
    sure = tuple(filter(propositions.get, propositions))
    return without_closing_commas(msgspec.structs.replace(example, propositions=sure))


def _merged(own: Example, found: Example) -> Example:
    marked = {proposition.verb for proposition in own.propositions}
    others = (one for one in found.propositions if one.verb not in marked)
    return msgspec.structs.replace(
        found, labels=found.labels | own.labels, propositions=(*own.propositions, *others)
    )
