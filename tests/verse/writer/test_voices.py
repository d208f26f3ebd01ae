"""The default model with its adapter, and the choice of voice and effort."""

import re

import pytest

import rondel
from rondel import RondelError
from rondel.languages.en.anthology import anthology
from rondel.languages.en.prompts import EXAMPLES, SAMPLES, VOICES, heading, voice_for
from rondel.languages.meter import DEFAULT_METER
from rondel.models.profile import BEST_MODEL, DEFAULT_MODEL, SHIPPED_ADAPTERS, Profile, choose_profile
from rondel.verse.analysis import analyze_poem
from rondel.verse.domain import verse_form
from rondel.verse.request import PoemRequest
from rondel.verse.writer.composition import ROOM
from rondel.verse.writer.guides import LEFT
from rondel.verse.writer.prompt import Prompt
from rondel.verse.writer.recital import recital_test
from rondel.verse.writer.search import PoemSearch
from tools.voices import Lesson, example


@pytest.mark.parametrize(
    ("topic", "form", "voice"),
    [
        ("Ann's 40th BIRTHDAY", "sonnet", "warm"),
        ("Mother’s Day", "ballad", "warm"),
        ("Ann's birthday", "limerick", "light"),
        ("the eastern front", "sonnet", "modern"),
        ("", "haiku", "modern"),
    ],
)
def test_the_voice_follows_the_occasion_and_the_form(topic, form, voice):
    assert voice_for(topic, form) == voice


def test_effort_buys_a_larger_model_unless_one_is_named(small):
    fast, normal, best = (choose_profile(None, None, effort) for effort in ("fast", "normal", "best"))
    assert (fast.model, normal.model, best.model) == (DEFAULT_MODEL, DEFAULT_MODEL, BEST_MODEL)
    assert fast.particles("fast") < normal.particles("normal")
    named = choose_profile(None, small, "best")
    assert (named, named.particles("best")) == (Profile(small), 48)
    assert all((folder / "guides.safetensors").exists() for folder in SHIPPED_ADAPTERS.values())


@pytest.mark.parametrize("options", [{"voice": "pirate"}, {"effort": "most"}])
def test_an_unknown_voice_or_effort_lists_the_known(options):
    with pytest.raises(RondelError, match="must be one of"):
        rondel.poem("rain", form="haiku", model="/no/such/model", **options)


def test_a_style_keeps_its_own_voice(cases):
    with pytest.raises(RondelError, match="voice of its own"):
        rondel.poem("rain", form="haiku", style=cases / "awd-lstm-v1", voice="light")


def test_another_model_is_shown_a_poem_in_the_voice(model, lexicon):
    def shown(voice):
        request = PoemRequest(lexicon, Profile(""), "rain", rondel.forms("couplet"), voice=voice)
        return model.tokenizer.decode(PoemSearch(request).prepare(model).prompt)

    assert len(set(map(shown, VOICES))) == len(VOICES)
    assert heading(SAMPLES["warm"]["iambic"]) in shown("warm")
    for voice, titles in SAMPLES.items():
        assert set(titles) <= set(EXAMPLES)
        assert set(titles.values()) <= dict(anthology(voice)).keys()


def test_the_guides_are_those_of_training_but_for_room_after_the_last_word(model, lexicon):
    text = "We left the gate ajar\nAnd walked beside the stream.\nThe town was not so far,\nAnd yet it seemed a dream."
    poem = rondel.Poem([text.split("\n")], "a walk")
    analysis = analyze_poem(poem, lexicon)
    tokens, rows, _ = example(Lesson("modern", poem, analysis), model.tokenizer, lexicon)
    request = PoemRequest(lexicon, choose_profile(None, None), poem.title, analysis.form)
    prepared = PoemSearch(request).prepare(model)
    lead = len(prepared.prompt)
    assert tokens[:lead].tolist() == prepared.prompt
    state = prepared.constraint.start()
    shown = [prepared.show(state, prepared.prompt[-1])]
    for token in tokens[lead:].tolist():
        state = prepared.constraint.advance(state, token)
        shown.append(prepared.show(state, token))
    assert rows[-3, 0] == LEFT
    rows[-3, 0] += ROOM
    assert shown == list(map(prepared.network.pack, tokens[lead - 1 :].tolist(), rows[lead - 1 :].tolist()))


def test_a_scheme_alone_is_guided_in_the_meter_that_it_is_written_in(model, lexicon):
    def first_guide(form):
        prepared = PoemSearch(PoemRequest(lexicon, choose_profile(None, None), "", form)).prepare(model)
        return prepared.show(prepared.constraint.start(), 0)

    assert first_guide(verse_form("AA")) == first_guide(verse_form("AA", "iambic-pentameter"))


def test_the_default_model_writes_on_its_topic_in_each_voice_asked():
    poems = [
        rondel.poem("a lighthouse", form="couplet", seed=1, effort="fast", voice=voice) for voice in (None, "classic")
    ]
    assert poems[0].lines != poems[1].lines
    for poem in poems:
        assert rondel.check(poem, "couplet", strict=True)
        assert re.search("light|keeper|tower|sea|ship", str(poem))


def test_with_no_topic_the_seed_finds_one(model, lexicon):
    prompt = Prompt(PoemRequest(lexicon, choose_profile(None, None), form=rondel.forms("couplet")), DEFAULT_METER)
    assert len({tuple(prompt.tokens(model, seed)) for seed in range(20)}) > 10
    poems = rondel.poem(form="A", seed=1, n=2, effort="fast")
    assert [poem.title for poem in poems] == ["", ""]
    assert rondel.poem(form="A", seed=poems[1].seed, effort="fast") == poems[1]


def test_a_famous_title_does_not_set_the_model_reciting():
    options = {"form": "AA", "meter": "iambic-tetrameter", "voice": "classic", "seed": 1}
    assert "lovely, dark and deep" not in str(rondel.poem("Stopping by Woods on a Snowy Evening", **options))


@pytest.mark.parametrize(
    ("text", "surprises", "recited"),
    [
        ("We left the gate open", [5, 0.1, 0.1, 0.1, 0.1], True),
        ("We left the gate open", [5, 0.1, 0.1, 2, 0.1], False),
        ("We left the gate", [0.1] * 4, True),
        ("We left the old gate open.\n", [3, 0.3, 0.3, 2, 0.3, 0.3, 9, 0], True),
        ("We left the old gate open.\n", [3, 0.3, 1, 2, 0.3, 0.3, 0, 0], False),
        ("We left.\nThe gate", [0] * 6, False),
    ],
)
def test_a_recital_is_a_run_of_words_in_one_line_with_no_surprise(model, text, surprises, recited):
    tokens = model.encode(text)
    assert len(tokens) == len(surprises)
    assert recital_test(model.tokenizer)(tokens, surprises) == recited
