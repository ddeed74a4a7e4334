"""Word and sentence splitting against the English Web Treebank, for Brutus and for libraries.

    python benchmarks/splitting.py $DATA/UD_English-EWT/en_ewt-ud-test.conllu

Libraries that are not installed are left out.
"""

import argparse
import time
from collections.abc import Callable, Iterator
from itertools import pairwise
from pathlib import Path

Span = tuple[int, int]
Splitter = Callable[[str], list[list[str]]]


def brutus() -> Splitter:
    from brutus.text.splitting import split_document

    return lambda text: [
        [text[a:b] for a, b in zip(split.start[first:last], split.end[first:last], strict=True)]
        for split in split_document(text)
        for first, last in pairwise(split.first_word)
    ]


def spacy() -> Splitter:
    import spacy

    rules = spacy.blank("en")
    rules.add_pipe("sentencizer")
    return lambda text: [[word.text for word in found] for found in rules(text).sents]


def syntok() -> Splitter:
    from syntok import segmenter

    return lambda text: [
        [word.value for word in found] for block in segmenter.analyze(text) for found in block
    ]


def blingfire() -> Splitter:
    from blingfire import text_to_sentences, text_to_words

    return lambda text: [text_to_words(s).split() for s in text_to_sentences(text).split("\n")]


def somajo() -> Splitter:
    from somajo import SoMaJo

    rules = SoMaJo("en_PTB")
    return lambda text: [
        [word.original_spelling or word.text for word in found]
        for found in rules.tokenize_text([text])
    ]


def paragraphs(conllu: Path) -> Iterator[tuple[str, list[list[str]]]]:
    """Each paragraph's raw text and its sentences' words. Brutus's reader keeps no raw text."""
    text, sentences = "", []
    for block in conllu.read_text(encoding="utf-8").strip().split("\n\n"):
        if text and ("# newpar" in block or "# newdoc" in block):
            yield text.strip(), sentences
            text, sentences = "", []
        text += " " + block.split("# text = ", 1)[1].split("\n", 1)[0]
        rows = [line.split("\t") for line in block.split("\n")]
        sentences.append([row[1] for row in rows if row[0].isdigit()])
    yield text.strip(), sentences


def locate(text: str, sentences: list[list[str]]) -> tuple[set[Span], set[Span]]:
    """The spans of the words and of the sentences. A respelt word has none."""
    words, wholes, position = set(), set(), 0
    for sentence in sentences:
        found = []
        for word in filter(str.strip, sentence):
            start = text.find(word, position, position + len(word) + 20)
            if start >= 0:
                position = start + len(word)
                found.append((start, position))
        words.update(found)
        wholes.update([(found[0][0], position)] if found else [])
    return words, wholes


def f1(pairs: list[tuple[set[Span], set[Span]]]) -> float:
    return 200 * sum(len(a & b) for a, b in pairs) / sum(len(a) + len(b) for a, b in pairs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conllu", type=Path)
    texts, gold = zip(*paragraphs(parser.parse_args().conllu), strict=True)
    expected = list(map(locate, texts, gold, strict=True))
    count = sum(len(words) for words, _ in expected)
    print("| Splitter | Word F1 | Sentence F1 | Microseconds a word | Seconds to load |")
    print("|---|---|---|---|---|")
    for load in (brutus, spacy, syntok, blingfire, somajo):
        begun = time.process_time()
        try:
            split = load()
        except ImportError:
            continue
        loaded = time.process_time()
        results = [split(text) for text in texts]
        each = (time.process_time() - loaded) / count * 1e6
        pairs = list(zip(map(locate, texts, results, strict=True), expected, strict=True))
        words, wholes = (f1([(a[level], b[level]) for a, b in pairs]) for level in (0, 1))
        print(
            f"| {load.__name__} | {words:.1f} | {wholes:.1f} | {each:.1f} | {loaded - begun:.2f} |"
        )


if __name__ == "__main__":
    main()
