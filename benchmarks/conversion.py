"""How much of each treebank converts, how closely to CCGbank, and what projection recovers.

python benchmarks/conversion.py $DATA $NLTK_DATA [coverage agreement projection]
"""

import argparse
import time
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from brutus.convert.conversion import ConversionError, convert
from brutus.core.parses import Parses
from brutus.core.propositions import Argument
from brutus.core.sentences import Sentence
from brutus.core.strings import Strings
from brutus.features.batch import Batch
from brutus.features.extraction import extract
from brutus.features.targets import find_targets
from brutus.formats.propbank.gold_conll import without_auxiliaries
from brutus.formats.treebank.converted import read_treebank
from brutus.formats.treebank.files import stem_of
from brutus.formats.treebank.joining import Joined, read_sources
from brutus.labeling.decoding import Arguments
from brutus.labeling.projection import join_pieces
from brutus.labeling.punctuation import with_closing_commas, with_quotations
from brutus.model.lexicon import lemma_of


def joined(*sources: Path | None) -> list[Joined]:
    items = read_sources(*(str(source) if source else None for source in sources))
    return [item for item in items if isinstance(item, Joined)]


def ewt(data: Path, split: str) -> list[Joined]:
    words = data / f"UD_English-EWT/en_ewt-ud-{split}.conllu"
    return joined(data / "propbank-release/data/google/ewt", None, words)


def written_masc(data: Path) -> list[Joined]:
    roles = data / "propbank-release/data/oanc/masc"
    written = {stem_of(str(path)) for path in (roles / "written/00").iterdir()}
    return [item for item in joined(data / "masc-trees", roles) if stem_of(item.source) in written]


def converted(items: Iterable[Joined]) -> Iterator[Sentence]:
    """Every sentence, with its derivation if it has one."""
    for item in items:
        try:
            yield convert(item.sentence, item.raw)
        except ConversionError:
            yield item.sentence


def supertags(sentence: Sentence) -> list[str]:
    return sentence.derivation.leaves() if sentence.derivation else []


def coverage(data: Path, nltk: Path) -> None:
    corpora = {
        "EWT train": ewt(data, "train"),
        "MASC written": written_masc(data),
        "WSJ sample": joined(nltk / "corpora/treebank/combined", nltk / "corpora/propbank"),
    }
    categories: Counter[str] = Counter()
    verbs = {}
    for name, items in corpora.items():
        started = time.process_time()
        sentences = [sentence for sentence in converted(items) if sentence.derivation]
        speed = len(items) / (time.process_time() - started)
        print(f"{name}: {len(sentences)} of {len(items)} trees,", end=" ")
        print(f"{len(sentences) / len(items):.2%}, at {speed:.0f} a second")
        categories.update(category for sentence in sentences for category in supertags(sentence))
        verbs[name] = verb_shares(sentences)
    once = sum(count == 1 for count in categories.values())
    print(f"{len(categories)} categories in all, {once} of them seen once")
    compare_verbs(verb_shares(read_treebank(str(data / "news/gmb-candc.auto"))), verbs)


def verb_shares(sentences: Iterable[Sentence]) -> dict[str, float]:
    """Each category's share of the words tagged as verbs, commonest first."""
    counts = Counter(
        category
        for sentence in sentences
        for tag, category in zip(sentence.tags or (), supertags(sentence), strict=False)
        if tag.startswith("VB")
    )
    total = counts.total()
    return {category: count / total for category, count in counts.most_common()}


def compare_verbs(candc: dict[str, float], ours: dict[str, dict[str, float]]) -> None:
    print(f"\n{'Verb category':30}{'C&C':>14}" + "".join(f"{name:>14}" for name in ours))
    columns = [candc, *ours.values()]
    for category in list(candc)[:15]:
        print(f"{category:30}" + "".join(f"{shares.get(category, 0):14.1%}" for shares in columns))
    overlaps = (
        sum(min(share, shares.get(c, 0)) for c, share in candc.items()) for shares in columns
    )
    print(f"{'Overlap with C&C':30}" + "".join(f"{overlap:14.1%}" for overlap in overlaps))
    known = set().union(*ours.values())
    seen = sum(share for category, share in candc.items() if category in known)
    print(f"C&C's verbs whose category is among ours: {seen:.1%}\n")


def agreement(data: Path, nltk: Path) -> None:
    trees = joined(data / "samples/ccgbank/wsj-10.mrg")
    real = read_treebank(str(data / "samples/ccgbank/wsj-10.auto"))
    theirs = [category for sentence in real for category in supertags(sentence)]
    bare = [item._replace(raw=None) for item in trees]
    for name, items in {"with traces and function tags": trees, "from bare trees": bare}.items():
        ours = [c for s in converted(items) for c in supertags(s) if c not in ("LQU", "RQU")]
        same = sum(one == other for one, other in zip(ours, theirs, strict=True))
        print(f"CCGbank's category, {name}: {same} of {len(theirs)}, {same / len(theirs):.1%}")


def projection(data: Path, nltk: Path) -> None:
    sentences = [without_auxiliaries(sentence) for sentence in converted(ewt(data, "dev"))]
    total = sum(len(p.arguments) for s in sentences for p in s.propositions or ())
    derived = [sentence for sentence in sentences if sentence.derivation]
    alone = [replace(sentence, tree=None, dependencies=None) for sentence in derived]
    for name, views in {"the derivation alone": alone, "the CFG tree too": derived}.items():
        found = sum(recovered for *_, recovered in project_gold_heads(views))
        print(f"EWT dev arguments recovered with {name}: {found} of {total}, {found / total:.2%}")


def project_gold_heads(sentences: Sequence[Sentence]) -> Iterator[tuple[int, int, Argument, bool]]:
    """Each gold argument's sentence and verb, and whether a perfect labeler would give its span."""
    batch = Batch(Parses.of(sentences))
    gold = [(at, p) for at, sentence in enumerate(sentences) for p in sentence.propositions or ()]
    verbs = np.array([batch.first_word[at] + p.verb for at, p in gold], np.int32)
    features = extract(batch, verbs, Strings.of(lemma_of(p.roleset) for _, p in gold))
    roles = find_targets(batch, features, [p for _, p in gold]).role
    heads = np.flatnonzero([role is not None for role in roles])
    verb, _, start, end = (column[heads] for column in features.candidates)
    pieces = Arguments(
        verb, Strings.of(filter(None, roles)), start, end, np.ones(len(heads)), heads
    )
    whole = join_pieces(batch, verbs, pieces)
    whole = whole if batch.tree else with_closing_commas(batch, verbs, whole)
    whole = with_quotations(batch, verbs, features.lemmas, whole)
    projected = set(zip(*(column.tolist() for column in whole[:4]), strict=True))
    for index, (at, proposition) in enumerate(gold):
        offset = batch.first_word[at]
        for a in proposition.arguments:
            found = (index, a.role, offset + a.start, offset + a.end) in projected
            yield at, proposition.verb, a, found


def main() -> None:
    figures = {figure.__name__: figure for figure in (coverage, agreement, projection)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of open corpora")
    parser.add_argument("nltk", type=Path, help="NLTK's data folder")
    parser.add_argument("figures", nargs="*", choices=[[], *figures], help="default: all")
    arguments = parser.parse_args()
    for name in arguments.figures or figures:
        figures[name](arguments.data, arguments.nltk)


if __name__ == "__main__":
    main()
