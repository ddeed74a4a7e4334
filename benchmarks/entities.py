"""F1 of the names of people, organizations and places, beside that of a spaCy pipeline.

    python benchmarks/entities.py $DATA nltk_data/corpora/ieer [--spacy en_core_web_trf]

Both read each document's raw text. A name is right if its characters and its type are. The news is
NIST's IEER sample, whose odd stories are the test split. The web text is Universal NER's EWT.
"""

import argparse
import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import brutus
from brutus.evaluation.counts import Counts
from brutus.formats.files import read_lines

TYPES = {"PER": "person", "ORG": "organization", "LOC": "place"}

Name = tuple[int, int, str]


class Gold(NamedTuple):
    text: str
    names: list[Name]


def ieer(folder: Path, split: str) -> Iterator[Gold]:
    files = sorted(path for path in folder.iterdir() if path.name != "README")
    stories = [x for path in files for x in re.findall("(?s)<TEXT>(.*?)</TEXT>", path.read_text())]
    for story in stories[split == "test" :: 2]:
        text, names, start, kind = "", [], 0, ""
        paragraphs = re.sub("(?s)<ANNOTATION>.*?</ANNOTATION>", "", story).split("\n\t")
        unwrapped = "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs).strip()
        for piece in re.split("(<[^<>]*>)", unwrapped):
            if opening := re.match('<b_enamex type="(...)', piece):
                start, kind = len(text), opening[1]
            elif piece == "<e_enamex>":
                names.append((start, len(text), TYPES[kind]))
            elif not piece.startswith("<"):
                text += piece
        yield Gold(text, names)


def uner(data: Path, split: str) -> Iterator[Gold]:
    lines = read_lines(str(data / "entities" / "uner-ewt" / f"en_ewt-ud-{split}.iob2.xz"))
    for document in "\n".join(map(str.rstrip, lines)).split("# newdoc")[1:]:
        text, names, end = "", list[Name](), 0
        for line in document.splitlines():
            if line.startswith("# text = "):
                end, text = len(text), text + line.removeprefix("# text = ") + "\n\n"
            elif line[:1].isdigit():
                _, word, tag, *_ = line.split("\t")
                start = text.index(word, end)
                end = start + len(word)
                if tag[2:] in TYPES:
                    names.append((start if tag[0] == "B" else names.pop()[0], end, TYPES[tag[2:]]))
        yield Gold(text, names)


def by_brutus(model: str, texts: Sequence[str]) -> Iterator[list[Name]]:
    for sentences in brutus.load(model).pipe(texts):
        mentions = (mention for sentence in sentences for mention in sentence.mentions or ())
        yield [(each.start, each.end, each.type) for each in mentions if each.kind == "name"]


def by_spacy(pipeline: str, texts: Sequence[str]) -> Iterator[list[Name]]:
    """Without the articles and possessives that spaCy would be faulted for."""
    import spacy

    from brutus.training.recipes.spacy_entities import names_of

    for document in spacy.load(pipeline, enable=["transformer", "ner"]).pipe(texts, batch_size=4):
        yield [(span.start_char, span.end_char, kind) for span, kind in names_of(document)]


def score(gold: Sequence[Gold], found: Iterator[list[Name]]) -> Counts:
    def without_stop(text: str, names: list[Name]) -> Iterator[Name]:
        """The corpora differ on the last stop of "Corp." at the end of a sentence."""
        for start, end, kind in names:
            if kind in TYPES.values():
                yield start, end - (text[end - 1] == "."), kind

    counts = Counts()
    for (text, wanted), own in zip(gold, found, strict=True):
        counts.add(without_stop(text, wanted), without_stop(text, own))
    return counts


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("data", type=Path, help="the folder with entities/")
    parser.add_argument("ieer", type=Path, help="the folder corpora/ieer of nltk_data")
    parser.add_argument("--split", choices=("dev", "test"), default="test")
    parser.add_argument("--model", default="news")
    parser.add_argument("--spacy", metavar="PIPELINE", help="its package or folder")
    arguments = parser.parse_args()
    sets = {
        "News": ieer(arguments.ieer, arguments.split),
        "Web": uner(arguments.data, arguments.split),
    }
    systems = [(by_brutus, arguments.model), (by_spacy, arguments.spacy)]
    print("| Text | System | Names | P | R | F1 |")
    for name, documents in sets.items():
        gold = list(documents)
        for find, system in systems[: 1 + bool(arguments.spacy)]:
            counts = score(gold, find(system, [each.text for each in gold]))
            shares = (f"{share:.1f} |" for share in (counts.precision, counts.recall, counts.f1))
            print(f"| {name} | {system} | {counts.correct + counts.missed} |", *shares, flush=True)


if __name__ == "__main__":
    main()
