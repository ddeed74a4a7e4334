"""Our own sentences, with derivations written as {category child child} over word|tag|category."""

import pytest

from brutus.core.sentences import Sentence
from brutus.core.trees import Tree
from brutus.model.folder import load_model

DERIVATIONS = {
    "fixed": r"""{S[dcl] {NP Robin|NNP|N} {S[dcl]\NP fixed|VBD|(S[dcl]\NP)/NP
        {NP the|DT|NP[nb]/N car|NN|N}}}""",
    "relative": r"""{NP {NP the|DT|NP[nb]/N car|NN|N} {NP\NP that|WDT|(NP\NP)/(S[dcl]/NP)
        {S[dcl]/NP {S/(S\NP) {NP Robin|NNP|N}} fixed|VBD|(S[dcl]\NP)/NP}}}""",
    "modified": r"""{S[dcl] {NP Robin|NNP|N} {S[dcl]\NP {S[dcl]\NP fixed|VBD|(S[dcl]\NP)/NP
        {NP {NP cars|NNS|N} {NP\NP from|IN|(NP\NP)/NP {NP Italy|NNP|N}}}}
        {(S\NP)\(S\NP) on|IN|((S\NP)\(S\NP))/NP {NP Monday|NNP|N}}}}""",
    "passive": r"""{S[dcl] {S[dcl] {NP The|DT|NP[nb]/N plan|NN|N} {S[dcl]\NP
        {(S[dcl]\NP)/(S[b]\NP) wo|MD|(S[dcl]\NP)/(S[b]\NP) n't|RB|(S\NP)\(S\NP)}
        {S[b]\NP be|VB|(S[b]\NP)/(S[pss]\NP) {S[pss]\NP rejected|VBN|S[pss]\NP
        {(S\NP)\(S\NP) by|IN|((S\NP)\(S\NP))/NP {NP {NP Britain|NNP|N}
        {NP[conj] and|CC|conj {NP France|NNP|N}}}}}}}} .|.|.}""",
    "denied": r"""{S[dcl] {NP Pirates|NNS|N} {S[dcl]\NP denied|VBD|(S[dcl]\NP)/(S[ng]\NP)
        {S[ng]\NP attacking|VBG|(S[ng]\NP)/NP {NP the|DT|NP[nb]/N ship|NN|N}}}}""",
    "small clause": r"""{S[dcl] We|PRP|NP {S[dcl]\NP {(S[dcl]\NP)/(S[to]\NP)
        want|VBP|((S[dcl]\NP)/(S[to]\NP))/NP them|PRP|NP}
        {S[to]\NP to|TO|(S[to]\NP)/(S[b]\NP) leave|VB|S[b]\NP}}}""",
    "quotation": r"""{S[dcl] {NP The|DT|NP[nb]/N bridge|NN|N} {S[dcl]\NP {(S\NP)/(S\NP)
        {S[dcl]/S[dcl] ,|,|, {S[dcl]/S[dcl] {S/(S\NP) {NP officials|NNS|N}}
        said|VBD|(S[dcl]\NP)/S[dcl]}} ,|,|,} {S[dcl]\NP is|VBZ|(S[dcl]\NP)/(S[adj]\NP)
        safe|JJ|S[adj]\NP}}}""",
    "appositive": r"""{S[dcl] {NP {NP Oslo|NNP|N} {NP[conj] ,|,|, {NP the|DT|NP[nb]/N
        capital|NN|N}}} {S[dcl]\NP ,|,|, {S[dcl]\NP grew|VBD|S[dcl]\NP
        {(S\NP)\(S\NP) this|DT|((S\NP)\(S\NP))/N year|NN|N}}}}""",
    "no longer": r"""{S[dcl] {NP Ferries|NNS|N} {S[dcl]\NP no|RB|(S\NP)/(S\NP)
        {S[dcl]\NP longer|RB|(S\NP)/(S\NP) run|VBP|S[dcl]\NP}}}""",
    "not only": r"""{S[dcl] {NP Prices|NNS|N} {S[dcl]\NP not|RB|(S\NP)/(S\NP)
        {S[dcl]\NP only|RB|(S\NP)/(S\NP) rose|VBD|S[dcl]\NP}}}""",
    "at least": r"""{S[dcl] {S/S At|IN|(S/S)/(S[asup]\NP) least|JJS|S[asup]\NP}
        {S[dcl] {NP {N ten|CD|N/N barges|NNS|N}} sank|VBD|S[dcl]\NP}}""",
    "perfect": r"""{S[dcl] {NP Crews|NNS|N} {S[dcl]\NP have|VBP|(S[dcl]\NP)/(S[pt]\NP)
        {S[pt]\NP had|VBN|(S[pt]\NP)/NP {NP trouble|NN|N}}}}""",
    "name": r"{NP the|DT|NP[nb]/N {N Flying|VBG|N/N Doctors|NNS|N}}",
    "verbless": r"{NP {N Heavy|JJ|N/N rain|NN|N}}",
}


def read_derivation(text):
    words, tags, labels, arities, open_nodes = [], [], [], [], [["", 0]]
    for token in text.replace("}", " } ").split():
        if token.startswith("{"):
            open_nodes.append([token[1:], 0])
            continue
        if token == "}":
            label, arity = open_nodes.pop()
        else:
            word, tag, label = token.split("|")
            words.append(word)
            tags.append(tag)
            arity = 0
        labels.append(label)
        arities.append(arity)
        open_nodes[-1][1] += 1
    return Sentence(tuple(words), tuple(tags), derivation=Tree(tuple(labels), tuple(arities)))


@pytest.fixture(scope="session")
def parsed():
    return {name: read_derivation(text) for name, text in DERIVATIONS.items()}


@pytest.fixture(scope="session")
def model():
    return load_model("ccg")
