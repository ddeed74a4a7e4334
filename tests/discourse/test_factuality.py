"""Each case is a sentence with its parse, so that no model's mistakes bear on it.

A word is written `form/TAG/head/relation`, and heads count from 1. A predicate adds its roleset
and its factuality, and then its cue if it has one.
"""

import numpy as np
import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import brutus
from brutus.core.documents import Document
from brutus.discourse import Syntax, annotate
from tests.records import batch, record, verb

LEMMAS = {
    "made": "make",
    "is": "be",
    "plans": "plan",
    "arrests": "arrest",
    "reports": "report",
    "accused": "accuse",
}


def annotated(parse):
    words = [word.split("/") for word in parse.split()]
    text = " ".join(word[0] for word in words)
    predicates = [
        verb(token, word[4], kind="noun" if word[1].startswith("N") else "verb")
        for token, word in enumerate(words)
        if word[4:]
    ]
    sentence = record(text, *predicates)
    for token, word in zip(sentence["tokens"], words, strict=True):
        token.update(tag=word[1], lemma=LEMMAS.get(word[0], token["lemma"]))
    relations = sorted({word[3] for word in words})
    syntax = Syntax(
        np.array([int(word[2]) - 1 for word in words], np.int32),
        np.array([relations.index(word[3]) for word in words], np.int32),
        relations,
        pa.array(text.split()),
    )
    (result,) = annotate(batch(sentence), syntax, [Document("", 0, "a1", text)]).to_pylist()
    assert all(0 <= (each["cue"] or 0) < len(words) for each in result["propositions"])
    found = [
        [each["factuality"], *([] if each["cue"] is None else [words[each["cue"]][0]])]
        for each in result["propositions"]
    ]
    return found, [word[5:] for word in words if word[4:]]


@pytest.mark.parametrize(
    "parse",
    [
        "Unions/NNS/2/nsubj condemned/VBD/0/root the/DT/4/det attack/NN/2/obj/attack.01/asserted",
        """Guards/NNS/2/nsubj prevented/VBD/0/root/prevent.01/asserted an/DT/4/det
        attack/NN/2/obj/attack.01/denied/prevented""",
        """Police/NNS/2/nsubj made/VBD/0/root/make.LV/denied/no no/DT/4/det
        arrests/NNS/2/obj/arrest.01/denied/no""",
        """Rebels/NNS/3/nsubj will/MD/3/aux launch/VB/0/root/launch.01/future/will an/DT/5/det
        attack/NN/3/obj/attack.01/future/will""",
        """They/PRP/4/nsubj did/VBD/4/aux not/RB/4/advmod launch/VB/0/root/launch.01/denied/not
        the/DT/6/det attack/NN/4/obj/attack.01/asserted""",
        """Unions/NNS/2/nsubj demanded/VBD/0/root/demand.01/asserted his/PRP$/4/nmod:poss
        resignation/NN/2/obj/resign.01/uncertain/demanded""",
        "He/PRP/2/nsubj denied/VBD/0/root/deny.01/asserted reports/NNS/2/obj/report.01/asserted",
        "left/VBD/0/root without/IN/3/case approval/NN/1/obl/approve.01/denied/without",
        "accused/VBN/0/root of/IN/4/case the/DT/4/det murder/NN/1/obl/murder.01/asserted",
        "an/DT/3/det alleged/JJ/3/amod theft/NN/0/root/thieve.01/uncertain/alleged",
        "the/DT/3/det planned/VBN/3/amod merger/NN/0/root/merge.01/future/planned",
        "a/DT/3/det failed/VBN/3/amod invasion/NN/0/root/invade.01/denied/failed",
        "takeover/NN/2/compound/take_over.09/uncertain/bid bid/NN/0/root/bid.01/asserted",
        """an/DT/3/det unsuccessful/JJ/3/amod effort/NN/0/root/effort.01/asserted to/TO/5/mark
        acquire/VB/3/acl/acquire.01/denied/unsuccessful""",
        """his/PRP$/2/nmod:poss refusal/NN/0/root/refuse.01/asserted to/TO/4/mark
        pay/VB/2/acl/pay.01/denied/refusal""",
        "no/DT/2/det plans/NNS/0/root to/TO/4/mark sell/VB/2/acl/sell.01/denied/no",
        """There/EX/2/expl is/VBZ/0/root no/DT/4/det evidence/NN/2/nsubj that/IN/7/mark
        he/PRP/7/nsubj paid/VBD/4/acl/pay.01/uncertain/no""",
        """She/PRP/4/nsubj did/VBD/4/aux not/RB/4/advmod fail/VB/0/root/fail.01/denied/not
        to/TO/6/mark pay/VB/4/xcomp/pay.01/asserted""",
        """She/PRP/2/nsubj refused/VBD/0/root/refuse.01/asserted to/TO/4/mark
        begin/VB/2/xcomp/begin.01/denied/refused paying/VBG/4/xcomp/pay.01/denied/refused""",
        """He/PRP/3/nsubj may/MD/3/aux regret/VB/0/root/regret.01/uncertain/may
        selling/VBG/3/xcomp/sell.01/asserted""",
        """Trouble/NN/7/nsubj:outer is/VBZ/7/cop/be.01/asserted that/IN/7/mark he/PRP/7/nsubj
        did/VBD/7/aux not/RB/7/advmod pay/VB/0/root/pay.01/denied/not""",
        "Not/RB/3/advmod even/RB/3/advmod he/PRP/4/nsubj knows/VBZ/0/root/know.01/denied/Not",
        "the/DT/3/det recent/JJ/3/amod storm/NN/0/root to/TO/5/mark hit/VB/3/acl/hit.01/asserted",
        "He/PRP/4/nsubj is/VBZ/4/cop/be.01/denied/not not/RB/4/advmod ill/JJ/0/root",
    ],
    ids=lambda parse: " ".join(word.split("/")[0] for word in parse.split()),
)
def test_factuality_and_its_cue(parse):
    found, expected = annotated(parse)
    assert found == expected


FORMS = "not no nor neither to if ? would failed refused tomorrow yet instead of without pay"
TAGS = "VB VBD VBG VBN VBZ MD NN JJ"
RELATIONS = "nsubj obj xcomp ccomp advcl acl conj aux cop mark det advmod amod obl"
WORD = st.tuples(*(st.sampled_from(each.split()) for each in (FORMS, TAGS, RELATIONS)))


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(WORD, min_size=1, max_size=7), st.randoms(use_true_random=False))
def test_any_tree_gives_a_cue_just_where_it_is_not_asserted(words, random):
    order = random.sample(range(1, len(words) + 1), len(words))
    heads = {word: random.choice([0, *order[:place]]) for place, word in enumerate(order)}
    found, _ = annotated(
        " ".join(
            f"{form}/{tag}/{heads[number]}/{relation}/pay.01/any"
            for number, (form, tag, relation) in enumerate(words, 1)
        )
    )
    assert all(len(each) == 1 + (each[0] != "asserted") for each in found)


@pytest.mark.parametrize(
    "marked",
    [
        "The mayor resigned:asserted after the blast killed:asserted two workers.",
        "The council has not reopened:denied the bridge, which the flood damaged:asserted.",
        "Two inmates managed to escape:asserted.",
        "The storm forced the airline to cancel:asserted flights.",
        "Police said they arrested:asserted the driver.",
        "Why did the army attack:asserted the port?",
        "The mine did not reopen:asserted until May.",
        "Shares rose 5 percent to close:asserted at 40 dollars.",
        "Nobody warned:denied the dock workers.",
        "She did not resign:denied but stayed:asserted on.",
        "He left without paying:denied.",
        "Police have yet to arrest:denied him.",
        "The company denied opening:denied the gates.",
        "Guards prevented the crowd from entering:denied the hall.",
        "The army tried unsuccessfully to retake:denied the town.",
        "He was too ill to travel:denied.",
        "The company said it would sell:future the unit.",
        "The company plans to sell:future the unit and cut:future jobs.",
        "The army is going to attack:future the port.",
        "We are gon na build:future a bridge.",
        "The president is to visit:future China.",
        "The trial opens:future next week.",
        "Did the army attack:uncertain the port?",
        "The soldiers allegedly killed:uncertain a farmer.",
        "Police have not confirmed that soldiers killed:uncertain the farmer.",
        "Farmers accused the company of neglecting:uncertain the dam.",
        "Unless the union agrees:uncertain, the plant will close:uncertain.",
        "Arrest:uncertain the president!",
        "Lawyers said any change would break:uncertain the treaty.",
        "She said it would be:uncertain foolish to sell the farm.",
        "They said a meeting would be held:future in Rome.",
        "There is no doubt that the dam failed:asserted.",
        "It does not make sense that the city sold:asserted the land.",
        "It is no secret that the firm lost:asserted money.",
        "If you look at the figures, sales fell:asserted and costs are rising:asserted.",
        "If you ask me, the plan works:asserted.",
        "The court took the rare step of releasing:asserted the tapes.",
        "The deal is a step toward ending:uncertain the war.",
        "The bank defended its move to cut:asserted rates.",
        "The fog allowed the thieves to escape:asserted.",
        "The harvest is under way, with farmers earning:asserted good prices.",
        "The minister keeps on blaming:asserted the banks.",
        "The fence kept the cattle from straying:denied.",
        "The bonds were priced to yield:asserted 8 percent.",
        "It is the seventh storm to hit:asserted the coast.",
        "Prices are tipped to fall:future.",
        "The board named Ana Ortiz to succeed:future him.",
        "The government threatened to impose:uncertain a curfew.",
    ],
)
def test_factuality_with_the_bundled_model(marked):
    words = [word.partition(":") for word in marked.replace(",", " ,")[:-1].split()]
    expected = {token: value for token, (_, _, value) in enumerate(words) if value}
    (sentence,) = brutus.load().label(" ".join(word[0] for word in words) + marked[-1])
    found = {each.token: each.factuality for each in sentence.propositions}
    assert {token: found.get(token) for token in expected} == expected


def test_a_headline_gives_no_order():
    text = "SHAREHOLDERS FILE SUIT AGAINST ACME\n\nThe clinic opened on Monday."
    headline, _ = brutus.load().label(text)
    assert headline.propositions[0].factuality == "asserted"


@pytest.mark.parametrize(
    "text",
    ["Police neither arrested nor charged him.", "Neither the mayor nor the council responded."],
)
def test_neither_nor_negates_each_verb(text):
    (sentence,) = brutus.load().label(text)
    assert {(each.negated, each.factuality) for each in sentence.propositions} == {(True, "denied")}
