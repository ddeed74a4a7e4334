from brutus.core.sentences import Sentence
from brutus.formats.propbank.frames import Roleset
from brutus.training.recipes.examples import unseen_examples


def sentence(text):
    return Sentence(tuple(text.split()))


def test_examples_taken_from_a_held_out_sentence_are_left_out_however_they_were_cut():
    held_out = sentence("Late on Friday , the state - run mill shut its last two furnaces .")
    cut_short = sentence("The state-run mill shut its doors")
    brief = sentence("mill shut its last")
    other = sentence("The mill shut early .")
    frames = [Roleset("shut.01", "", ("shut",), {}, {}, (cut_short, brief, other))]
    assert unseen_examples(frames, [held_out]) == [other]
