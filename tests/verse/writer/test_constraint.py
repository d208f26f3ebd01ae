"""The masks against the definitions. A model of pure noise has no taste, so only the constraint keeps the form."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import Phase, given, settings
from hypothesis import strategies as st

import rondel
from rondel import Form, Group, Link, RondelError, Slot
from rondel.decoding import search
from rondel.languages.en.barred import barred
from rondel.languages.en.rhymes import rhyme_kind
from rondel.languages.en.tables import table
from rondel.languages.meter import FEET, LENGTHS
from rondel.models.profile import Profile
from rondel.verse.domain import forms_in, verse_form
from rondel.verse.relations import ECHOES
from rondel.verse.request import PoemRequest
from rondel.verse.writer.composition import lines_of
from rondel.verse.writer.search import PoemSearch
from rondel.verse.writer.vocabulary import standard_vocabulary


class Noise:
    def __init__(self, size):
        self.rows = np.random.default_rng(0).normal(size=(64, size)).astype(np.float32)

    def start(self, prompt):
        return 0, self.rows[0]

    def extend(self, contexts, tokens):
        contexts = [(31 * context + token) % 64 for context, token in zip(contexts, tokens)]
        return contexts, self.rows[contexts]

    def retain(self, contexts):
        pass


@pytest.fixture(scope="module")
def noise(model):
    return replace(model, network=Noise(model.size))


def prepared(noise, lexicon, form, topic="", **options):
    return PoemSearch(PoemRequest(lexicon, Profile(""), topic, form, **options)).prepare(noise)


def unfiltered(noise, lexicon, form, seed=0):
    """Every poem that the search finishes, before the writer's own last check."""
    constraint = prepared(noise, lexicon, form).constraint
    rng = np.random.default_rng(seed)
    tries = (search(noise.network, [0], constraint, rng, particles=n, cutoff=0.01) for n in (8, 16, 32, 48))
    found = next(filter(None, tries))
    for particle in found[:3]:
        lines = lines_of(particle.state.position)
        assert noise.tokenizer.decode(particle.tokens) == "\n".join(lines) + "\n\n"
        yield lines


def can_write(model, constraint, text):
    state = constraint.start()
    for token in model.encode(text + "\n\nA")[:-1]:
        if not constraint.options(state).weights[token]:
            return False
        state = constraint.advance(state, token)
    return constraint.complete(state)


@pytest.mark.parametrize("name", forms_in())
def test_the_constraint_alone_keeps_each_named_form(noise, lexicon, line, name):
    form = rondel.forms(name)
    classes = set(form.classes(ECHOES)) - {at for at, _, _ in form.requiring({"opening-words"})}
    for lines in unfiltered(noise, lexicon, form):
        assert [fault for fault in rondel.check([lines], form, strict=True).faults if fault.number] == []
        assert lines[-1][-1] in ".!?"
        assert not any(line(text).end_word in ("a", "an", "the") for text in lines)
        firsts = [line(lines[first]) for first in classes]
        assert not any(rhyme_kind(a, b) in ("perfect", "identical") for a in firsts for b in firsts if a is not b)
        for word in re.findall(r"[\w']+", " ".join(lines)):
            assert word in table("words") or word.lower() in table("words")


@settings(max_examples=14, phases=[Phase.generate])
@given(
    st.text("ABC", min_size=2, max_size=4),
    st.builds("{}-{}".format, st.sampled_from(FEET), st.sampled_from(LENGTHS)) | st.integers(2, 14).map(str),
    st.integers(0, 99),
)
def test_the_constraint_alone_keeps_any_scheme_and_meter(noise, lexicon, scheme, meter, seed):
    form = verse_form(scheme, meter)
    for lines in unfiltered(noise, lexicon, form, seed):
        assert [fault for fault in rondel.check([lines], form, strict=True).faults if fault.number] == []


def test_a_chorus_returns_with_its_own_punctuation(noise, lexicon):
    again = [Slot({"meter": "4-syllables"}, (Link(at, ("identical",)),)) for at in range(4)]
    form = Form("verse", (Group((Slot({"meter": "4-syllables"}),) * 4), Group(tuple(again))))
    for written in unfiltered(noise, lexicon, form):
        assert written[4:7] == written[:3]


def test_near_rhymes_prototypes_and_forbidden_links(noise, lexicon, cases):
    form = rondel.load_form(cases / "form-v1.toml")
    for lines in unfiltered(noise, lexicon, form):
        assert rondel.check([lines], form)


@pytest.mark.parametrize(
    ("topic", "text"),
    [
        ("", "The lighthouse isn't shivering tonight."),
        ("", "Unfathomable winds, I'll wait for you."),
        ("the last train", "We took the last train out of town today."),
        ("Ozymandias", "But Ozymandias has gone to sleep."),
    ],
)
def test_long_words_contractions_and_names_are_open(model, noise, lexicon, topic, text):
    assert can_write(model, prepared(noise, lexicon, verse_form("A"), topic).constraint, text)


def test_a_word_does_not_rhyme_with_a_part_of_itself(model, noise, lexicon):
    constraint = prepared(noise, lexicon, verse_form("AA", "iambic-dimeter")).constraint
    state = constraint.start()
    for token in model.encode("We saw the light\nWith some"):
        state = constraint.advance(state, token)
    weights = constraint.options(state).weights
    assert weights[model.encode(" delight")[0]] == 0 < weights[model.encode(" despite")[0]]


@pytest.mark.parametrize(
    ("topic", "old", "new"),
    [
        ("", "The rain has left the orchard dark and sweet.", "The rain had made the garden cool and sweet."),
        ("", "The curfew tolls the knell of parting day.", "The curfew tolls the knell of parting night."),
        ("", "He stands so long the river thinks he's stone.", "He stands so long the water thinks he's stone."),
        (
            "my kettle has a secret of its own",
            "My kettle has a secret of its own.",
            "My kettle has a temper of its own.",
        ),
    ],
)
def test_no_line_of_the_prompt_the_corpus_or_the_anthology_can_be_copied(model, noise, lexicon, topic, old, new):
    constraint = prepared(noise, lexicon, verse_form("A"), topic, voice="classic").constraint
    assert can_write(model, constraint, new)
    assert not can_write(model, constraint, old)


def weight_after(model, constraint, text, word):
    state = constraint.start()
    for token in model.encode(text):
        state = constraint.advance(state, token)
    return constraint.options(state).weights[model.encode(word)[0]] / state.branches[0].weight


def test_of_two_sought_words_that_begin_alike_the_more_wanted_sets_the_price(model, noise, lexicon):
    def lift(topic):
        constraint = prepared(noise, lexicon, verse_form("ABC"), topic).constraint
        return weight_after(model, constraint, "The", " moon")

    assert lift("moon moonlight") >= lift("moon")


def test_an_adjective_is_not_hung_after_its_noun_for_a_rhyme(model, noise, lexicon):
    constraint = prepared(noise, lexicon, verse_form("AA", "iambic-dimeter")).constraint

    def odds(line):
        clear, year = (
            weight_after(model, constraint, f"The end is near\n{line}", word) for word in (" clear", " year")
        )
        return clear / year

    assert odds("In darkness") < odds("The sky was") / 10
    assert odds("The sky looks") == pytest.approx(odds("The sky was"), rel=0.1)


def test_a_rhyme_does_not_rest_on_a_second_way_to_say_a_word(model, noise, lexicon):
    constraint = prepared(noise, lexicon, verse_form("AA", "iambic-dimeter")).constraint
    get, hit = (weight_after(model, constraint, "We had to sit\nAnd try to", word) for word in (" get", " hit"))
    assert get < hit / 1000


def test_the_vocabulary_has_no_slurs_or_fragments():
    words = set(standard_vocabulary("en", "american").word.tolist())
    assert len(words) > 50_000
    assert not words & {"ing", "th", "st", "re", "un", "ll", "tion", "negro", "Negroes", "whore", "retard", "Jap"}
    assert not any(map(barred, ["night", "class", "assist", "cockle", "title", "grape", "spice", "raccoon"]))


def lines(*slots, **extra):
    return Form("verse", (Group(slots),), **extra)


@pytest.mark.parametrize(
    ("form", "message"),
    [
        (lines(Slot(), Slot(links=(Link(0, ("rhyme",), ("rhyme",)),))), "line 2 both must and must not"),
        (
            lines(
                Slot(), Slot(links=(Link(0, ("rhyme",)),)), Slot(links=(Link(1, ("rhyme",)), Link(0, (), ("rhyme",))))
            ),
            "lines 1 and 3 must not have 'rhyme'",
        ),
        (
            lines(Slot({"meter": "iambic-trimeter"}), Slot({"meter": "5"}, (Link(0, ("identical",)),))),
            "lines 1 and 2 must match",
        ),
        (
            lines(Slot(), Slot(links=(Link(0, ("rhyme", "same-end-word")),))),
            "cannot have both 'rhyme' and 'same-end-word'",
        ),
        (
            lines(Slot({"ending": "feminine"}), Slot({"ending": "masculine"}, (Link(0, ("rhyme",)),))),
            "can end lines 1, 2",
        ),
        (lines(Slot(links=(Link("x", ("rhyme",)),)), prototypes={"x": "a sixth"}), "must rhyme with 'sixth'"),
        ("A" * 300, "enough common words"),
        ("AB" * 300, "at most 400 lines"),
    ],
)
def test_an_impossible_form_is_refused_before_the_model_is_sought(form, message):
    with pytest.raises(RondelError, match=message):
        rondel.poem("rain", form=form, model="/no/such/model")
