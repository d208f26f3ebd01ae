"""Human verse and prose from the public corpora."""

from itertools import islice

import rondel
from rondel.languages.beats.judge import spoken_syllables
from rondel.research.poem_corpus import records


def shakespeare(data):
    poems = records(data, "poems_standard_ebooks")
    return [p["stanzas"] for p in poems if p["author"] == "William Shakespeare" and p["title"].startswith("Sonnets:")]


def test_shakespeare_writes_sonnets(data):
    sonnets = shakespeare(data)
    summaries = [rondel.analyze(stanzas).summary for stanzas in sonnets]
    assert summaries.count("sonnet: ABAB CDCD EFEF GG in iambic pentameter") >= 0.94 * len(sonnets)
    assert sum(rondel.check(stanzas, "sonnet").ok for stanzas in sonnets) >= 0.88 * len(sonnets)


def test_prose_cut_to_ten_syllables_is_not_blank_verse(data, line):
    lines, words = [], []
    for chapter in islice(records(data, "prose"), 0, None, 40):
        for word in " ".join(paragraph for (paragraph,) in chapter["stanzas"]).split()[:400]:
            words.append(word)
            if (count := spoken_syllables(line(" ".join(words)))) >= 10:
                lines += [" ".join(words)] * (count == 10)
                words = []
    assert len(lines) > 200
    assert not any(rondel.check([lines[at : at + 10]], "blank-verse") for at in range(0, 200, 10))


def test_a_poem_keeps_the_form_that_is_found_in_it(data):
    for poem in islice(records(data, "poems_gutenberg", "lyrics"), 0, None, 150):
        stanzas = [stanza[:20] for stanza in poem["stanzas"][:4]]
        report = rondel.check(stanzas, rondel.analyze(stanzas).form)
        assert report, (poem["id"], str(report))


def test_fixed_forms_are_named(data):
    poems = [poem for poem in records(data, "forms") if poem["form"] != "limerick"]
    assert sum(rondel.analyze(poem["stanzas"]).name == poem["form"] for poem in poems) >= 0.9 * len(poems)
