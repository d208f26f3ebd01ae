"""The small model knows little Spanish or German, so only the constraint can make these poems keep their forms."""

from dataclasses import replace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

import rondel
from rondel.languages import Line, language_of
from rondel.models import profile
from rondel.verse.writer.briefs import first_search
from rondel.verse.writer.endings import Endings
from rondel.verse.writer.plan import plan_lines
from rondel.verse.writer.vocabulary import standard_vocabulary
from rondel.writers import Listener
from tools import judge, tried

DRAFT = "La casa ___ en el mar,\n___\nlos niños van a jugar\ny ___ de la mañana."


@pytest.fixture
def quick(small):
    return {"model": small, "effort": "fast", "seed": 1}


@pytest.mark.parametrize(
    ("code", "topic", "form"),
    [("es", "el mar", "lira"), ("es", "la noche", "romance"), ("de", "Regen", "volksliedstrophe"),
     ("de", "der Herbst", "elegiac-distich")],
)  # fmt: skip
def test_a_language_s_form_is_kept_in_its_own_words(code, topic, form, quick):
    poem = rondel.poem(topic, form=rondel.forms(form).with_length(4) if form == "romance" else form, **quick)
    assert poem.language == code and rondel.check(poem, form, strict=True)
    assert set(poem.keys(language_of(code).standard_lexicon())) <= language_of(code).diction.by_key.keys()


def test_a_brief_chooses_the_language_and_a_scheme_has_its_usual_measure(quick):
    poem = rondel.poem("Elena se jubila", say="Se va a vivir a Cádiz.", form="AA", **quick)
    assert poem.language == "es" and poem.said[0].lines
    assert [len(stress) for stress in rondel.analyze(poem).stress[0]] == [11, 11]


def test_gaps_are_filled_beside_vowels_that_join(quick):
    poem = rondel.poem(fill=DRAFT, form="ABAB", meter="8-syllables", **quick)
    assert rondel.check(poem, "ABAB", meter="8-syllables", strict=True) and not poem.notes
    assert poem.lines[0].startswith("La casa ") and poem.lines[0].endswith(" en el mar,")


def test_only_the_faulty_line_is_mended_and_words_are_suggested(quick):
    text = "Der Regen macht den Garten schwer,\nDie Äste hängen tief ins Gras.\nDie Körbe stehen noch umher,\n"
    poem = rondel.poem(revise=text + "Die gestern irgendein Nachbar hier bei uns vergaß.", **quick)
    assert [change.line for change in poem.changes] == [4] and rondel.check(poem, "ABAB", meter="iambic-tetrameter")
    found = rondel.suggest(text + "Die gestern jemand hier vergaß.", 3, word=-1, n=3, **quick)
    assert len(found) == 3 and all(
        rondel.check(f"{one.line}\nDer Regen macht den Garten schwer", "AA") for one in found
    )


def test_spanish_words_for_a_tune_have_a_note_for_each_syllable(quick):
    tune = "X:1\nM:4/4\nL:1/4\nK:C\nG|c c d e|d c B G|c c d e|d B c|]"
    song, spanish = rondel.song("la luna", tune=tune, language="es", **quick), language_of("es")
    lines = zip(song.poem.lines, song.form.slots)
    counts = [len(spanish.sung_syllables(Line(text, spanish.standard_lexicon()), slot.traits)) for text, slot in lines]
    assert sum(counts) == len(song.syllables) == len(song.tune.notes) == 16


@pytest.mark.parametrize(
    ("code", "number", "easy", "hard", "rare"),
    [("es", 4, "lugar", "gato", "podar"), ("de", 0, "nacht", "stoff", "tracht")],
)
def test_a_brief_opens_on_a_common_word_that_is_easy_to_answer(code, number, easy, hard, rare):
    request, vocabulary = replace(tried.request_for(number, code), spans=[[0], [1]]), standard_vocabulary(code, "")
    request = replace(request, form=rondel.forms()["couplet"].with_length(2))
    endings = Endings(plan_lines(request.form, request.kept, request.lexicon), vocabulary, request)
    weights = [endings.weights((), np.flatnonzero(vocabulary.entries([word]))).max() for word in (easy, hard, rare)]
    assert weights[0] > 10 * max(weights[1:]) > 0


def test_a_bare_noun_after_en_is_a_costly_way_to_end_a_line():
    poem = first_search(tried.request_for(5, "es"), 0)._composition
    noun = np.flatnonzero(poem.vocabulary.entries(["plato"]))
    padded, plain = (poem.end_weights(poem.start()._replace(keys=(key,), text=key), noun) for key in ("en", "un"))
    assert 0 < 100 * padded.max() < plain.max()


def test_the_multilingual_judge_is_for_its_own_model_and_languages():
    weights = load_file(profile.multilingual_profile(None).judge)["weights"]
    assert len(weights) == 2 * 2048 + judge.PLAIN
    assert not profile.multilingual_profile(profile.BEST_MODEL).judge
    assert not profile.choose_profile(None, profile.MULTILINGUAL_MODEL).for_briefs().judge


def test_a_poem_with_no_facts_is_judged_too(small, tmp_path, monkeypatch):
    monkeypatch.setattr(profile, "MULTILINGUAL_MODEL", str(small))
    monkeypatch.setattr(profile, "MULTILINGUAL_JUDGE", tmp_path / "judge")
    request = replace(tried.request_for(5, "es"), form=rondel.forms("redondilla"), particles=2)
    model = request.profile.load()
    states = model.network.states(model.network.start(model.encode("mar"))[0])
    save_file({"weights": np.float32([0] * (states.shape[1] + judge.PLAIN - 2) + [100, -100])}, tmp_path / "judge")
    ((_, doubts),) = first_search(request, 0).judged(model, [0], Listener())
    assert doubts == pytest.approx([0.5] * 4)  # the odds are even at each line's break, and nil before it


def test_a_style_is_for_english(cases):
    with pytest.raises(rondel.RondelError, match="a style writes English"):
        rondel.poem("el mar", language="es", style=cases / "awd-lstm-v1")
