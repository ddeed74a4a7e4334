import pytest

from brutus.model.folder import load_model
from brutus.model.lexicon import Lexicon, lemma_of

LEMMAS = """Said VBD say; fled VBD flee; withdrew VBD withdraw; overthrown VBN overthrow
found VBD find; founded VBD found; saw VBD see; stopped VBD stop; added VBD add; hoping VBG hope
hopping VBG hop; singing VBG sing; dying VBG die; tied VBN tie; denies VBZ deny; goes VBZ go
causes VBZ cause; passes VBZ pass; agreed VBD agree; needed VBD need; panicked VBD panic
’s VBZ be; shed VBD shed; being VBG be; using VBG use; travelled VBD travel; cut VBN cut
cities NNS city; women NNS woman; crises NNS crisis; taxes NNS tax; houses NNS house
Britain NNP Britain; wo MD will; n't RB not; larger JJR large; biggest JJS big; earlier RBR early"""


@pytest.fixture(scope="module")
def lexicon():
    return load_model("ccg").lexicon


@pytest.mark.parametrize("entry", LEMMAS.replace("\n", "; ").split("; "))
def test_lemmas(lexicon, entry):
    word, tag, lemma = entry.split()
    assert lexicon.lemma(word, tag) == lemma


@pytest.mark.parametrize(
    ("word", "lemma"),
    [
        ("tweeted", "tweet"),
        ("blogging", "blog"),
        ("weaponized", "weaponize"),
        ("gentrifies", "gentrify"),
    ],
)
def test_unknown_verbs_go_by_their_spelling(word, lemma):
    assert Lexicon().lemma(word, "VBD") == lemma


def test_a_roleset_belongs_to_its_verb_s_lemma(lexicon):
    for lemma, senses in lexicon.verbs.items():
        assert {lemma_of(sense.roleset) for sense in senses} == {lemma}
    assert "take_off" in {roleset[:-3] for roleset in lexicon.rolesets("take", True)}


def test_core_roles_come_from_the_frame_files(lexicon):
    assert "ARG4" in lexicon.sense("rise.01").roles
    assert "ARG4" not in lexicon.sense("deny.01").roles
