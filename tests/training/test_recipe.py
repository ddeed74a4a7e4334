"""The whole recipe, on a sliver of made-up corpora in their publishers' layouts."""

import gzip
import json
import lzma
from dataclasses import replace

import pytest
import yaml

pytest.importorskip("torch", reason="needs the train extra")

import spacy
import torch
import transformers
from tokenizers import Tokenizer, models, pre_tokenizers

import brutus
from brutus.cli.main import main
from brutus.core.errors import SettingsError
from brutus.core.propositions import Argument, Proposition
from brutus.core.sentences import Sentence
from brutus.core.settings.loading import load_settings
from brutus.core.settings.parsing import RecipeSettings, TeacherSettings
from brutus.evaluation.reports import evaluate_model, format_report
from brutus.formats.parses.auto import write_auto
from brutus.formats.parses.conll import format_conllu
from brutus.formats.propbank.gold_conll import format_gold_conll
from brutus.model.folder import BUNDLED, load_model
from brutus.training.network.data.examples import Example
from brutus.training.recipes.annotation import labelled
from brutus.training.recipes.open_corpora import OpenCorpora
from brutus.training.recipes.recipe import Recipe
from brutus.training.recipes.spacy_entities import EntityTeacher
from brutus.training.recipes.teacher import read_examples
from tests.labels import annotated_by

FRAME = """<frameset><roleset id="close.01" name="shut"><alias pos="v">close</alias>
<alias pos="n">closure</alias><role n="0" f="PAG" descr="closer"/><role n="1" f="PPT" descr="shut"/>
<example><text>Farmers closed two old schools.</text><rel>closed</rel>
<arg n="0">Farmers</arg></example>
<example><text>the closure of the mill</text><rel>closure</rel>
<arg n="1">of the mill</arg></example>
<example><text>Acme Corp. closed its mill.</text><rel>closed</rel>
<arg n="0">Acme Corp.</arg></example>
</roleset></frameset>"""
TEXTS = "wikinews globalvoices justice-press congress-press oanc wikipedia-2018 wikipedia-featured"


def skeletons(document, sentences):
    return "".join(
        format_gold_conll(
            replace(sentence, words=("",) * len(sentence.words), id=f"{document}.{n}")
        )
        for n, sentence in enumerate(sentences, 1)
    )


def penn(sentence):
    nodes, words = [], iter(sentence.words)
    for label, children in zip(sentence.tree.labels, sentence.tree.children(), strict=True):
        nodes.append(f"({label} {' '.join(nodes[child] for child in children) or next(words)})")
    return f"( {nodes[-1]})\n"


def nominal():
    """Sentences with a noun as a predicate, labelled by rule."""
    sentences = [
        Sentence(tuple(f"{agent} {verb} the sudden closure of {patient} .".split()))
        for agent in ("Crews", "Police", "Farmers", "Acme")
        for verb in ("announced", "blamed", "feared")
        for patient in ("roads", "schools", "Oslo")
    ]
    closure = Proposition(
        4, "close.01", (Argument("ARGM-ADJ", 3, 4), Argument("ARG1", 5, 7)), "noun"
    )
    return [
        replace(sentence, id=f"noun.{n}", nonverbal=(closure,))
        for n, sentence in enumerate(annotated_by(load_model("news"), sentences), 1)
    ]


def write_entity_teacher(folder):
    pipeline = spacy.blank("en")
    names = {"Acme": "ORG", "Oslo": "GPE", "The army": "ORG", "two": "CARDINAL"}
    patterns = [{"label": label, "pattern": name} for name, label in names.items()]
    pipeline.add_pipe("entity_ruler").add_patterns(patterns)
    pipeline.to_disk(folder)


def write_writer(folder):
    """A GPT-2 that goes on with one story, whatever it is given."""
    story = ["Prices", "rose", "sharply", "."]
    words = {word: n for n, word in enumerate(["<end>", "Crews", *story])}
    tokenizer = Tokenizer(models.WordLevel(words, unk_token="Crews"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    sizes = {"vocab_size": 100, "n_embd": 16, "n_layer": 1, "n_head": 1}
    torch.manual_seed(0)
    model = transformers.GPT2LMHeadModel(transformers.GPT2Config(eos_token_id=0, **sizes))
    optimizer = torch.optim.Adam(model.parameters(), 0.02)
    ids = torch.tensor([[0] + [1] * n + [2, 3, 4, 5] * 5 + [2, 3][: 4 - n] for n in (2, 4)])
    for _ in range(80):
        optimizer.zero_grad()
        model(ids, labels=ids).loss.backward()
        optimizer.step()
    model.save_pretrained(folder)
    tokenizer.save(str(folder / "tokenizer.json"))


def write_corpora(folder, treebank):
    wsj, dev, test, masc, train = (
        treebank[50:51],
        treebank[1:3],
        treebank[3:5],
        treebank[5::3],
        treebank[6:50],
    )
    train = train + nominal()
    raw = [
        " ".join(s.words).replace("roads", "fields").replace("schools", "mills")
        for s in [*treebank, *train[-12:]]
    ]
    document = json.dumps({"id": "a", "text": " ".join([*raw, " ".join(wsj[0].words)])})
    files = {
        "masc-trees/talk.mrg": "".join(map(penn, masc)),
        "propbank-release/data/oanc/talk.gold_skel": skeletons("talk", masc),
        "propbank-release/data/ontonotes/nw/wsj/00/wsj_0001.gold_skel": skeletons("wsj", wsj),
        "nltk_data/corpora/treebank/combined/wsj_0001.mrg": penn(wsj[0]),
        "propbank-frames/frames/close.xml": FRAME,
        "qanom/annot.train.csv.xz": "sentence,target_idx,is_verbal\nThe closure hurt .,1,True\n",
        "qanom/annot.dev.csv.xz": "sentence,target_idx,is_verbal\nA building fell .,1,False\n",
        "entities/wikigold/wikigold.conll.txt.xz": "Ana I-PER\nOrtiz I-PER\nleft O\n",
        "entities/uner-ewt/en_ewt-ud-dev.iob2.xz": "# text = Oslo\n1\tOslo\tB-LOC\n",
        "entities/masc-entities/masc-entities.jsonl.xz": json.dumps(
            {"text": "Acme Corp left Oslo.", "entities": [[0, 9, "org"], [15, 19, "location"]]}
        ),
        "news/wikinews.jsonl": document,
        "news/voa-sentences.txt": "\n".join(raw),
        **{f"text/{name}.jsonl.xz": document for name in TEXTS.split()},
    }
    for name in ("wsj", "broadcast", "xinhua"):
        files[f"wordless/{name}.gold_skel.gz"] = skeletons(name, train[::9])
    for name in ("lorelei-news", "bolt-forums"):
        files[f"wordless-more/{name}.gold_skel.xz"] = skeletons(name, train[::9])
    for split, own in {"train": train, "dev": dev, "test": test}.items():
        name = f"ewt/web/00/{split}.xml"
        files[f"propbank-release/data/google/{name}.gold_skel"] = skeletons(name, own)
        files[f"UD_English-EWT/en_ewt-ud-{split}.conllu"] = "".join(
            format_conllu(replace(sentence, id=f"web-{split}-{n}"))
            for n, sentence in enumerate(own)
        )
    for name, text in files.items():
        path = folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        pack = {".gz": gzip.compress, ".xz": lzma.compress}.get(path.suffix, bytes)
        path.write_bytes(pack(text.encode()))


@pytest.fixture(scope="module")
def built(tiny_bert, toy_treebank, tmp_path_factory):
    folder = tmp_path_factory.mktemp("recipe")
    write_corpora(folder / "data", toy_treebank)
    write_entity_teacher(folder / "spacy")
    write_writer(folder / "writer")
    network = {
        "encoder": str(tiny_bert),
        "encoder_rate": 0.004,
        "head_rate": 0.01,
        "batch_words": 200,
    }
    network |= {"pair_width": 32, "role_width": 32, "role_layers": 1}
    config = {
        "student": network
        | {"layers": 1, "width": 32, "heads": 2, "feed_forward": 32, "epochs": 8},
        "ccg_parser": network | {"epochs": 6},
        "entity_teacher": str(folder / "spacy"),
        "annotator": str(BUNDLED / "news"),
        "writer": {"model": str(folder / "writer"), "business": 2, "informal": 3}
        | {"prompt_tokens": 2, "tokens": 14},
        "shards": 2,
        "pruning_steps": 1,
        "pruning_batch_words": 200,
        "pruning_rate": 0.004,
        "final_epochs": 1,
    }
    (folder / "quick.yaml").write_text(yaml.safe_dump(config))
    config["teacher"] = network | {"frozen_layers": 0, "piece_layers": 1, "epochs": 10}
    (folder / "teacher.yaml").write_text(yaml.safe_dump(config))
    flags = {"data": "data", "work": "work", "output": "models", "config": "quick.yaml"}
    assert main(["build-models", *(f"--{k}={folder / name}" for k, name in flags.items())]) == 0
    return folder


def stages(folder, config="quick.yaml", **changes):
    settings = load_settings(RecipeSettings, str(folder / config), changes)
    return Recipe(OpenCorpora(folder / "data", folder / "work"), settings).news


def labels_of(model):
    [sentence] = brutus.load(model).label("The army opened the bridge.")
    [proposition] = sentence.propositions
    return proposition.roleset, {argument.role: argument.text for argument in proposition.arguments}


def test_both_models_label(built, toy_treebank):
    _, roles = labels_of(built / "models/news")
    assert roles == {"ARG0": "The army", "ARG1": "the bridge"}
    gold = toy_treebank[7]
    [labelled] = annotated_by(load_model(built / "models/ccg"), [replace(gold, propositions=None)])
    assert labelled.propositions == gold.propositions


CLOSURE = "Police blamed the sudden closure of schools."


def test_a_noun_gets_its_own_lemma_and_its_verbs_roleset(built):
    [sentence] = brutus.load(built / "models/news").label(CLOSURE)
    verb, noun = sentence.propositions
    assert (verb.kind, verb.voice, verb.parent) == ("verb", "active", None)
    assert (noun.kind, noun.voice, noun.parent) == ("noun", None, verb.token)
    assert (noun.lemma, noun.roleset) == ("closure", "close.01")
    assert {a.role: a.text for a in noun.arguments} == {"ARGM-ADJ": "sudden", "ARG1": "of schools"}


def test_keeping_to_verbs_changes_no_verb_and_no_given_predicate(built):
    labeler = brutus.load(built / "models/news", predicates="verbs")
    [only], [every] = labeler.label(CLOSURE), labeler.label(CLOSURE, predicates="all")
    assert (len(every.propositions), only.propositions) == (2, every.propositions[:1])
    [given] = labeler.label_tokens([token.text for token in only.tokens], [4]).propositions
    assert given.kind == "noun"


def test_a_noun_is_explained_and_scored(built, tmp_path, capsys):
    model = f"--model={built / 'models/news'}"
    assert main(["explain", model, CLOSURE]) == 0
    assert "closure: close.01" in capsys.readouterr().out
    (tmp_path / "gold.gold_conll").write_text("".join(map(format_gold_conll, nominal()[:4])))
    report = evaluate_model(str(tmp_path / "gold.gold_conll"), str(built / "models/news"))
    assert report["end_to_end"]["nouns"]["overall"]["correct"] == 8
    assert report["end_to_end"]["verbs"]["excess"] == 0
    assert "Nouns: found" in format_report(report)


def test_spacys_names_lose_their_article_and_numbers_are_no_names(built):
    teacher = EntityTeacher(str(built / "spacy"))
    tags = teacher.tags([["The", "army", "left", "two", "towns"], ["Oslo"]])
    assert tags == [("O", "B-organization", "O", "O", "O"), ("B-place",)]


def test_the_model_records_how_it_was_built(built):
    record = json.loads((built / "models/news/model.json").read_text())["model"]["provenance"]
    assert record["student"]["inputs"]["settings"]["width"] == 32
    assert record["annotated"]["key"] == stages(built)["annotated"].key
    assert len(record["pruned"]["inputs"]["encoder"]["model.safetensors"]) == 64
    assert len(record["annotated"]["inputs"]["annotator"]) == 64
    assert len(record["annotated"]["inputs"]["text/oanc.jsonl.xz"]) == 64
    assert all(stage["commits"] for stage in record.values())


def test_nothing_learns_from_the_newswire_set(built):
    own = stages(built)
    [scored] = read_examples(own["examples"], "newswire")
    assert scored.words == ("Farmers", "closed", "two", "old", "schools", ".")
    examples = read_examples(own["examples"], "frame_examples")
    assert [example.words[0] for example in examples] == ["the", "Acme"]
    shards = stages(built, "teacher.yaml")["text"].folder().glob("*.jsonl")
    raw = {tuple(json.loads(line)) for one in shards for line in one.read_text().splitlines()}
    for sentences in raw, {example.words for example in read_examples(own["annotated"], "0")}:
        assert ("Farmers", "closed", "two", "old", "mills", ".") in sentences
        assert scored.words not in sentences


def test_a_corpus_keeps_its_own_labels_and_the_annotator_adds_the_rest():
    words = ("Acme", "said", "that", "it", "closed", "the", "mill", ".")
    closed = Proposition(4, "close.77", (Argument("ARG1", 5, 7),))
    own = Example(words, {"entity_tags": ("B-place", *"OOOOOOO")}, propositions=(closed,))
    [example] = labelled(str(BUNDLED / "news"), [own])
    said = Proposition(1, "say.01", (Argument("ARG0", 0, 1), Argument("ARG1", 2, 7)))
    assert example.propositions == (closed, said)
    assert example.labels["entity_tags"][0] == "B-place"
    assert (example.labels["tags"][1], example.heads[0]) == ("VBD", 1)
    assert "nouns" not in example.labels


def test_a_missing_annotator_is_named_before_anything_is_built(built):
    with pytest.raises(SettingsError, match="nowhere is no model folder"):
        stages(built, annotator="nowhere")


def test_a_student_learns_from_a_teacher_instead(built):
    record = stages(built, "teacher.yaml")["student"].provenance()
    assert "annotated" not in record
    assert len(record["teacher"]["inputs"]["encoder"]["model.safetensors"]) == 64
    assert record["student"]["report"]["head_scores"]["ewt-dev"]["roles of verbs"] > 90


@pytest.mark.parametrize("pool", ["business", "informal"])
def test_the_student_reads_the_whole_sentences_that_the_writer_wrote(built, pool):
    folder = stages(built, "teacher.yaml")["generated-text"].folder()
    lines = (folder / f"{pool}-0.jsonl").read_text().splitlines()
    sentences = [json.loads(line) for line in lines]
    assert ["Prices", "rose", "sharply", "."] in sentences
    assert all(sentence[-1] == "." for sentence in sentences)


def test_a_stage_is_keyed_by_its_settings_and_by_the_stages_before_it(built):
    before, after = stages(built), stages(built, pruning_epochs=0.5)
    kept = [name for name in before if before[name].key == after[name].key]
    assert kept == ["examples", "annotated", "completed"]


def test_restating_a_default_rebuilds_nothing(built):
    config = yaml.safe_load((built / "teacher.yaml").read_text())
    assert config["teacher"].pop("epochs") == TeacherSettings().epochs
    (built / "default.yaml").write_text(yaml.safe_dump(config))
    stated, default = (stages(built, file) for file in ("teacher.yaml", "default.yaml"))
    assert stated["teacher"].key == default["teacher"].key


@pytest.mark.parametrize("agent", ["ARG0", "ARGA"])
def test_the_built_model_is_fine_tuned_to_a_new_roleset_or_role(
    built, toy_treebank, tmp_path, agent
):
    def relabelled(proposition):
        own = (replace(a, role=a.role.replace("ARG0", agent)) for a in proposition.arguments)
        roleset = proposition.roleset.replace("open.01", "open.77")
        return replace(proposition, roleset=roleset, arguments=tuple(own))

    treebank = [
        replace(s, propositions=tuple(map(relabelled, s.propositions))) for s in toy_treebank
    ]
    (tmp_path / "own.auto").write_text("".join(map(write_auto, treebank)))
    (tmp_path / "quick.yaml").write_text("head_rate: 0.01\nepochs: 4\nbatch_words: 100")
    flags = {"input": "own.auto", "output": "model", "config": "quick.yaml"}
    paths = (f"--{flag}={tmp_path / name}" for flag, name in flags.items())
    assert main(["train-parser", f"--from={built / 'models/news'}", *paths]) == 0
    assert labels_of(tmp_path / "model") == ("open.77", {agent: "The army", "ARG1": "the bridge"})
    is_refitted = (tmp_path / "model.work/fold-1").exists()
    assert is_refitted == (agent == "ARGA")
    [sentence] = brutus.load(tmp_path / "model").label(CLOSURE)
    assert sentence.propositions[-1].roleset == "close.01"
