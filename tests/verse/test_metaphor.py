import json
import re

import numpy as np
import pytest

import rondel
from rondel.decoding import Blend
from rondel.languages.en.tables import table
from rondel.metaphors.sentence import UNFINISHED
from rondel.metaphors.subject import may_be_people, subject_of, verb_for
from rondel.metaphors.vehicles import KIND, UNKIND

THINGS = KIND + UNKIND
LIKENESS = (
    rf"(?:is|are) (?:like )?an? ({'|'.join(sorted(THINGS, key=len, reverse=True))})\b[,:]?((?: [A-Za-z']+,?){{5,}})\."
)


OPENINGS = """Memory is; Stars are; My sister's eyes are; A box of chocolates is; Bees in winter are; Losing my keys is;
Falling leaves are; Salt and pepper are; Physics is; Kindness is; Paris is; James is; The Alps are; Mondays are;
You are; Children are; The news is; Taxes are; Stories are; To dream of horses is; NASA is; Wales is;
To love and lose is; Being young and poor is; A thousand stars are; Lyrics are; The 1960s are; The way she smiles is;
Stars above are; Muslims are; AIDS is; I am"""


@pytest.mark.parametrize("opening", OPENINGS.split(";"))
def test_the_verb_agrees_with_the_topic(opening):
    subject, verb = opening.strip().rsplit(" ", 1)
    assert verb_for(subject) == verb


def test_a_model_overrules_the_rules_where_it_is_sure(model):
    subjects = "Rock and roll", "Racing cars", "Memory", "Stars"
    assert [verb_for(subject, model) for subject in subjects] == ["is", "are", "is", "are"]


def test_a_topic_keeps_its_own_capitals_and_becomes_a_subject():
    typed = "iPhone", "US", "us", "the U.S.", "love is like...", "me"
    assert list(map(subject_of, typed)) == ["iPhone", "US", "We", "The U.S.", "Love", "I"]


def test_people_are_spared_the_insulting_likenesses(cases):
    for subject in ("Immigrants", "My mother", "Islam", "The Irish", "Siobhan", "The poor", "You"):
        assert may_be_people(subject, verb_for(subject))
    assert not may_be_people("Grief", "is")
    written = rondel.metaphor("refu\x00\x1b gees", n=20, style=cases / "transformer-xl-v1", seed=0)
    assert {re.fullmatch(f"Refu gees {LIKENESS}", str(one))[1] for one in written} <= set(KIND)


@pytest.mark.parametrize("typed", ["old age", "  old\nage. ", "OLD AGE", "Old age!"])
def test_a_topic_is_the_same_however_it_is_typed(typed):
    assert subject_of(typed) == "Old age"


def test_the_things_are_distinct_words_of_the_vocabulary():
    assert len(set(THINGS)) == len(THINGS)
    assert [word for thing in THINGS for word in thing.split() if word not in table("words")] == []


def test_the_command_gives_whole_sentences_with_different_likenesses(run, small, tmp_path):
    status, out, err = run("metaphor", "memory", "-n", 3, "--model", small, "--seed", 4, "--json")
    rows = list(map(json.loads, out.splitlines()))
    assert (status, err) == (0, "") and sorted(row["seed"] for row in rows) == [4, 5, 6]
    found = [re.fullmatch(f"Memory {LIKENESS}", row["stanzas"][0][0]) for row in rows]
    assert len({match[1] for match in found}) == 3 and {row["form"]["name"] for row in rows} == {"metaphor"}
    assert not any(match[2].split()[-1] in UNFINISHED for match in found)
    again = rondel.metaphor("memory", model=small, seed=4, output=tmp_path / "one.txt")
    assert again.stanzas == next(row["stanzas"] for row in rows if row["seed"] == 4)
    assert (tmp_path / "one.txt").read_text() == f"{again}\n"
    (tmp_path / "all.jsonl").write_text(out)
    assert run("analyze", tmp_path / "all.jsonl", "--json")[0] == 0


def test_many_metaphors_are_well_formed_whatever_the_model_and_never_liken_a_thing_to_itself(cases):
    written = rondel.metaphor("rivers and mirrors", n=15, style=cases / "awd-lstm-v1", seed=0)
    found = [re.fullmatch(f"Rivers and mirrors {LIKENESS}", str(one)) for one in written]
    assert len({match[1] for match in found} - {"river", "mirror"}) == 15
    assert {word.rstrip(",") for match in found for word in match[2].split()} <= set(table("words"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([" ?"], "needs a topic"), (["x" * 101], "at most 100"), (["rain", "-n", 0], "from 1 to 100")],
)
def test_bad_input_is_refused_before_the_model_loads(run, arguments, message):
    status, out, err = run("metaphor", *arguments, "--model", "no/such-model")
    assert (status, out) == (2, "") and message in err


def test_a_blend_is_the_weighted_sum_of_its_prompts_in_every_search(model):
    shared, leads, tail = (
        model.encode("A list:\n"),
        [model.encode("Rain"), model.encode("The old dog")],
        model.encode(" is a"),
    )
    apart = [model.network.start([*shared, *lead, *tail])[1] for lead in leads]
    blend = Blend(model.network, shared, leads, [1.5, -0.5])
    for _ in range(2):
        context, _ = blend.start(tail[:1])
        logits = blend.extend([context, context], [7, tail[1]])[1][1]
        assert np.corrcoef(logits, 1.5 * apart[0] - 0.5 * apart[1])[0, 1] > 0.999
    assert np.corrcoef(logits, apart[0])[0, 1] < 0.999
