"""Small inputs and their right results, which are model-labelled."""

import json
from pathlib import Path

import pytest

import brutus

FOLDER = Path(__file__).parent
CASES = json.loads((FOLDER / "expected.json").read_text(encoding="utf-8"))
MISLABELLED = {
    "comma-after-quote",
    "title-case-headline",
    "voice-without-auxiliary",
}


@pytest.fixture(scope="module")
def labeler():
    return brutus.load()


def value(proposition, key):
    if key == "verb":
        return proposition.lemma
    if key.islower():
        return getattr(proposition, key)
    return getattr(proposition.argument(key), "text", None)


@pytest.mark.parametrize("case", CASES, ids=lambda case: case["kind"])
def test_case(case, labeler, request):
    if case["kind"] in MISLABELLED:
        request.applymarker(pytest.mark.xfail(reason="the bundled model gets it wrong"))
    rejects = []
    path, flags = FOLDER / "inputs" / case["file"], case.get("flags", {})
    documents = list(brutus.read(path, on_reject=rejects.append, **flags))
    if "reject" in case:
        assert not documents
        assert case["reject"] in rejects[0].cause
        return
    assert not rejects
    sentences = [sentence for result in labeler.pipe(documents) for sentence in result]
    found = {
        "documents": len(documents),
        "dates": [document.date for document in documents],
        "sentences": len(sentences),
    }
    assert all(found[key] == case[key] for key in found.keys() & case.keys()), found
    verbs = [p for s in sentences for p in s.propositions if p.kind in ("verb", None)]
    wanted = case.get("propositions", [])
    for want in wanted:
        same = [p for p in verbs if p.lemma == want["verb"]]
        assert [{key: value(p, key) for key in want} for p in same] == [want]
    others = {p.lemma for p in verbs} - {want["verb"] for want in wanted}
    assert not (
        others if case.get("no_other_verbs") else others & set(case.get("absent_verbs", []))
    )
