import unicodedata

import pytest

import rondel
from rondel.formats.svg_poem import beat_marks
from rondel.languages import Line, es
from rondel.languages.es.prompts import LONG, LONG_NOTED, SHORT, SHORT_NOTED

SONETO = """Un soneto me manda hacer Violante,
que en mi vida me he visto en tanto aprieto;
catorce versos dicen que es soneto:
burla burlando van los tres delante.

Yo pensé que no hallara consonante
y estoy a la mitad de otro cuarteto;
mas si me veo en el primer terceto,
no hay cosa en los cuartetos que me espante.

Por el primer terceto voy entrando,
y parece que entré con pie derecho,
pues fin con este verso le voy dando.

Ya estoy en el segundo, y aun sospecho
que voy los trece versos acabando;
contad si son catorce, y está hecho."""
NAMED = {
    "soneto": SONETO,
    "lira": "Si de mi baja lira\ntanto pudiese el son, que en un momento\naplacase la ira\ndel animoso viento\n"
    "y la furia del mar y el movimiento,",
    "redondilla": "Hombres necios que acusáis\na la mujer sin razón,\nsin ver que sois la ocasión\n"
    "de lo mismo que culpáis.",
    "romance": "Que por mayo era, por mayo,\ncuando hace la calor,\ncuando los trigos encañan\n"
    "y están los campos en flor,\n"
    "cuando canta la calandria\ny responde el ruiseñor,\ncuando los enamorados\nvan a servir al amor;\n"
    "sino yo, triste, cuitado,\nque vivo en esta prisión;\nque ni sé cuándo es de día\nni cuándo las noches son.",
    "decima": "Cuentan de un sabio que un día\ntan pobre y mísero estaba,\nque sólo se sustentaba\n"
    "de unas yerbas que cogía.\n¿Habrá otro, entre sí decía,\nmás pobre y triste que yo?\nY cuando el rostro volvió,\n"
    "halló la respuesta, viendo\nque iba otro sabio cogiendo\nlas hojas que él arrojó.",
    "octava-real": "Cerca del Tajo, en soledad amena,\nde verdes sauces hay una espesura,\n"
    "toda de hiedra revestida y llena,\nque por el tronco va hasta el altura\ny así la teje arriba y encadena\n"
    "que el sol no halla paso a la verdura;\nel agua baña el prado con sonido,\nalegrando la hierba y el oído.",
}


def line(text):
    return Line(text, es.standard_lexicon())


@pytest.mark.parametrize("name", NAMED)
def test_a_form_is_named_and_kept(name):
    analysis = rondel.analyze(NAMED[name])
    assert (analysis.name, analysis.language) == (name, "es")
    assert rondel.check(NAMED[name], name)
    assert rondel.check(NAMED[name])
    assert not any(rondel.check(NAMED[name], other) for other in NAMED.keys() - {name})


@pytest.mark.parametrize(
    ("text", "stress"),
    [
        ("Un soneto me manda hacer Violante", "10100101010"),  # sinalefa, across an h
        ("cuando hace la calor", "00100010"),  # hiatus, and a last word that is aguda
        ("la del que huye el mundanal rüido", "00010001010"),  # diéresis
        ("quiero volver a ver aquellos pájaros", "10010101010"),  # esdrújula
        ("La princesa está pálida en su silla de oro", "00101100010010"),  # two halves
        ("tengo 25 años", "10001010"),
        ("dulcemente", "1010"),
    ],
)
def test_a_line_is_read_in_its_measure(text, stress):
    assert es.read_in(line(text), {"meter": f"{len(stress)}-syllables"}).stress == stress


@pytest.mark.parametrize(
    ("pair", "kind"),
    [
        ("vida herida", "perfect"), ("suave sabe", "perfect"), ("mujer recoger", "perfect"), ("casa caza", "seseo"),
        ("caballo mayo", "yeísmo"), ("perfecto secreto", "historical"), ("vida niña", "assonant"),
        ("pájaro campo", "assonant"), ("fácil tarde", "assonant"), ("día gloria", ""), ("cantó canto", ""),
    ],
)  # fmt: skip
def test_kinds_of_rhyme(pair, kind):
    assert es.rhyme_kind(*map(line, pair.split())) == kind


def test_a_slip_is_named():
    slipped = SONETO.replace("me manda hacer", "me manda componer a").replace("pie derecho", "pie seguro")
    for report in (rondel.check(slipped, "soneto"), rondel.check(slipped)):
        assert {(fault.number, fault.rule) for fault in report.faults} >= {(1, "meter"), (12, "rhyme")}
        assert "has 14 syllables, not 11" in report.faults[0].message


def test_assonance_is_no_consonant_rhyme_and_seseo_is_a_licence():
    assert "shares only its vowels" in str(rondel.check("Me voy a mi casa\nque ya es de mañana", "AA", language="es"))
    verses = "Me voy a mi casa\ndespués de la caza"
    assert rondel.check(verses, "AA", language="es") and not rondel.check(verses, "AA", language="es", strict=True)


def test_a_shared_form_takes_the_usual_measure():
    report = rondel.check(SONETO, "petrarchan")
    assert report and {slot.traits["meter"] for slot in report.form.slots} == {"11-syllables"}


@pytest.mark.parametrize(
    "typed",
    [lambda text: unicodedata.normalize("NFD", text), str.upper, lambda text: "«¡" + text.replace(".\n", "!»\n")],
)
def test_other_ways_to_type_it_give_the_same(typed):
    clean, other = (rondel.analyze(text) for text in (SONETO, typed(SONETO)))
    assert (other.language, other.name, other.stress, other.rhymes) == ("es", "soneto", clean.stress, clean.rhymes)


def test_the_user_s_own_pronunciation(tmp_path):
    (tmp_path / "mine.txt").write_text("Shakespeare: CHEKS-pir")
    assert rondel.analyze("con Shakespeare", language="es", pronunciations=tmp_path / "mine.txt").stress == [["010"]]


def test_joined_vowels_are_sung_on_one_note():
    sung = es.sung_syllables(line("¿Dónde está el perro que aúlla al hielo?"), {})
    assert [one.lyric for one in sung] == [
        "¿Dón-", "de es-", "tá el", "pe-", "rro", "que a-", "ú-", "lla al", "hie-", "lo?",
    ]  # fmt: skip
    song = rondel.song(words=NAMED["redondilla"], seed=1)
    assert len(song.syllables) == 28 and song.to_dict()["language"] == "es"


def test_rhymes_are_spanish_words():
    found = rondel.rhymes("vida", language="es", near=True)
    perfect, near = ([one.word for one in found if one.kind == kind] for kind in ("perfect", "near"))
    assert {"herida", "salida", "caída"} <= set(perfect[:20]) and "día" in near
    assert all(word.endswith(("ida", "ída")) for word in perfect)
    listed = es.diction.word_counts()
    assert {"tan", "química", "hacerlo", "come", "canto"} <= listed.keys()
    assert listed.keys().isdisjoint(["the", "time", "madrid", "dia", "corazon", "mierda"])


@pytest.mark.parametrize(("poem", "length"), [(LONG, 11), (SHORT, 8), (LONG_NOTED, 11), (SHORT_NOTED, 8)], ids=range(4))
def test_the_examples_that_the_model_is_shown_keep_their_measure(poem, length):
    rows = poem.rpartition("\n\n")[2].splitlines()
    assert {es.judge_meter(line(row), {"meter": str(length)}).degree for row in rows} == {1}


def test_a_mark_stands_over_the_vowel_that_has_the_syllable():
    by_word = es.read_in(line(text := "y parece que entré con pie derecho"), {}).by_word
    assert [(text[int(column)], beat) for column, beat in beat_marks(text, by_word, es)][5] == ("é", "1")


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("Verde que te quiero verde.\nVerde viento. Verdes ramas.\n"
         "El barco sobre la mar\ny el caballo en la montaña.", "romance"),
        ("\n".join(NAMED["romance"].splitlines()[:6]), "romance"),
        ("Tengo una muñeca\nvestida de azul,\ncon su camisita\ny su canesú.", ""),
        ("Volverán las oscuras golondrinas\nen tu balcón sus nidos a colgar,\n"
         "y otra vez con el ala a sus cristales\njugando llamarán.", ""),
    ],
)  # fmt: skip
def test_a_poem_may_aim_at_assonance(text, name):
    report = rondel.check(text)
    assert report.form.name == name and not [fault for fault in report.faults if fault.rule != "meter" or name]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("21 años y 31 rosas", "veintiún años y treinta y una rosas"), ("500 cosas, 1 día", "quinientas cosas un día"),
        ("la 2.ª planta del Sr. Pérez", "la segunda planta del señor pérez"), ("el siglo XXI", "el siglo veintiuno"),
        ("el siglo de oro: 1.000 €", "el siglo de oro mil euros"),
    ],
)  # fmt: skip
def test_numbers_signs_and_titles_are_read_aloud(text, said):
    assert " ".join(line(text).keys) == said


def test_a_loanword():
    assert rondel.check("Brindemos con un buen whisky\npor mi perrita la Trisqui", "AA", meter="8", language="es")
