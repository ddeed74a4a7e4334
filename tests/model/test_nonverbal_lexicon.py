import pytest

from brutus.core.propositions import Argument, Proposition
from brutus.core.sentences import Sentence
from brutus.formats.propbank.frames import Roleset
from brutus.model.folder import load_model
from brutus.training.maxent.lexicon import with_nonverbal


@pytest.fixture(scope="module")
def lexicon():
    def frame(name, **aliases):
        return Roleset(name, "", (), {"ARG1": "thing"}, {"ARG1": "ppt"}, **aliases)

    frames = [
        frame("acquire.01", nouns=("acquisition",)),
        frame("earn.01", nouns=("earnings",)),
        frame("talk.01", nouns=("talk", "small_talk")),
        frame("talk.77", nouns=("talk",)),
        frame("glum.01", adjectives=("glum",)),
    ]
    talks = Proposition(1, "talk.77", (Argument("ARG2", 0, 1),), "noun")
    treebank = [Sentence(("Peace", "talks"), tags=("NN", "NNS"), nonverbal=(talks,))]
    return with_nonverbal(load_model("ccg").lexicon, treebank, frames)


@pytest.mark.parametrize(
    ("word", "tag", "lemma", "roleset"),
    [
        ("Acquisitions", "NNPS", "acquisition", "acquire.01"),
        ("earnings", "NNS", "earnings", "earn.01"),
        ("talks", "NNS", "talk", "talk.77"),
        ("glummer", "JJR", "glum", "glum.01"),
        ("killings", "NNS", "killing", "kill.01"),
        ("dismissal", "NN", "dismissal", "dismiss.01"),
        ("reimbursement", "NN", "reimbursement", "reimburse.01"),
        ("occurrence", "NN", "occurrence", "occur.01"),
        ("ratification", "NN", "ratification", "ratify.01"),
        ("evasion", "NN", "evasion", "evade.01"),
        ("burial", "NN", "burial", "bury.01"),
        ("notion", "NN", "notion", "notion.01"),
        ("moratorium", "NN", "moratorium", "moratorium.01"),
    ],
)
def test_a_word_keeps_its_lemma_and_takes_its_verbs_roleset(lexicon, word, tag, lemma, roleset):
    entry = lexicon.nonverbal_entry(word, tag, "noun" if tag[0] == "N" else "adjective")
    assert (entry.lemma, entry.rolesets[0]) == (lemma, roleset)


def test_a_roleset_with_no_verb_has_the_roles_of_its_frame_and_of_the_treebank(lexicon):
    assert lexicon.sense("talk.77").roles == ("ARG1", "ARG2")
    assert lexicon.sense("glum.01").frame == "1ppt"
