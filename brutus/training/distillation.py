"""A model-labelled treebank: sentences with the parses and roles that a teacher gives them."""

import os
from collections.abc import Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from functools import cache, partial
from multiprocessing import get_context
from pathlib import Path

from tqdm import tqdm

from brutus import storage
from brutus.convert.conversion import ConversionError, convert
from brutus.core.sentences import Sentence
from brutus.formats.job_folder import part_name
from brutus.formats.treebank import Part, read_part, write_part
from brutus.labeling.labeler import label_sentences
from brutus.model.folder import load_model
from brutus.model.model import Model
from brutus.parser.parser import Parser

_PART_SENTENCES = 500


def teach(teacher: Path, sentences: Sequence[Sentence], folder: Path) -> list[Sentence]:
    """Label the sentences on every core, into parts that a second call need not make again.

    A proposition that a sentence already has wins over the teacher's for that verb.
    """
    firsts = range(0, len(sentences), _PART_SENTENCES)
    stems = [folder / part_name(number) for number in range(len(firsts))]
    shares = [sentences[first : first + _PART_SENTENCES] for first in firsts]
    with ProcessPoolExecutor(os.cpu_count(), get_context("spawn")) as pool:
        parts = pool.map(partial(_taught_part, teacher), stems, shares)
        return [s for part in tqdm(parts, "teaching", len(stems), mininterval=5) for s in part]


def _taught_part(teacher: Path, stem: Path, sentences: Sequence[Sentence]) -> list[Sentence]:
    finished = stem.with_name(f"_{stem.name}")
    if not finished.exists():
        write_part(str(stem), _labelled(*_loaded(teacher), sentences))
        finished.touch()
    gold = storage.stat(f"{stem}.gold_conll")
    assert gold
    part = Part(gold, (f"{stem}.auto", f"{stem}.conllu"))
    return [item for item in read_part(part) if isinstance(item, Sentence)]


@cache
def _loaded(teacher: Path) -> tuple[Model, Parser]:
    return load_model(teacher), Parser(teacher / "parser")


def _labelled(model: Model, parser: Parser, sentences: Sequence[Sentence]) -> list[Sentence]:
    parsed, evidence = zip(*(parser.parse(sentence.words) for sentence in sentences), strict=True)
    predicted = label_sentences(model, parsed, None, evidence).propositions()
    labelled = []
    for given, parse, own in zip(sentences, parsed, predicted, strict=True):
        by_verb = {p.verb: p for p in (*own, *(given.propositions or ()))}
        propositions = tuple(by_verb[verb] for verb in sorted(by_verb))
        sentence = replace(parse, id=given.id, derivation=None, propositions=propositions)
        # Converted like a gold tree, the derivation agrees with the tree and with the roles.
        try:
            labelled.append(convert(sentence))
        except ConversionError:
            labelled.append(sentence)
    return labelled
