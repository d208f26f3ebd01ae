import tomllib

import pytest
from hypothesis import given
from hypothesis import strategies as st

import rondel
from rondel import Form, Group, Link, RondelError, Slot
from rondel.form import to_toml
from rondel.form.file import from_dict
from rondel.form.model import cut

words = st.text(min_size=1, max_size=8)


@st.composite
def forms(draw):
    shape = draw(st.lists(st.integers(1, 4), min_size=1, max_size=4))
    prototypes = draw(st.dictionaries(words, words, max_size=2))
    names = words.filter(lambda name: name not in ("id", "links"))
    slots = []
    for index in range(sum(shape)):
        targets = [*range(index), *prototypes]
        link = st.builds(Link, st.sampled_from(targets), st.tuples(words), st.lists(words, max_size=2).map(tuple))
        traits = draw(st.dictionaries(names, words | st.booleans() | st.integers(-9, 9), max_size=2))
        slots.append(Slot(traits, tuple(draw(st.lists(link, max_size=2))) if targets else ()))
    groups = tuple(Group(part, draw(st.text(max_size=5))) for part in cut(slots, shape))
    return Form(draw(words), groups, draw(st.text(max_size=9)), draw(st.text(max_size=9)), prototypes)


@given(forms())
def test_any_form_survives_its_file(form):
    assert from_dict(tomllib.loads(to_toml(form))) == form


def test_a_version_1_file_opens_whole(cases):
    form = rondel.load_form(cases / "form-v1.toml")
    assert (form.name, form.shape, form.groups[1].label) == ("motto", (2, 2), "Chorus")
    assert form.prototypes == {"motto": "The night is long"}
    assert form.slots[0] == Slot({"meter": "iambic-tetrameter"}, (Link("motto", ("rhyme",)),))
    assert form.slots[1].traits == {"meter": "6-syllables"}
    assert form.slots[3].links == (Link(1, ("near-rhyme",)), Link(2, (), ("rhyme",)))


HEAD = 'version = 1\ndomain = "verse"\n'


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("not toml at all", "not valid TOML"),
        ('domain = "verse"', "version = 1"),
        ('version = 9\ndomain = "verse"', "newer Rondel"),
        (HEAD, "at least one group"),
        (HEAD + "grups = []", "Did you mean 'groups'"),
        (HEAD + "groups = 3", "'groups' must be a list"),
        (HEAD + '[[groups]]\nslots = [{id = 1, links = [{to = 2, must = ["rhyme"]}]}, {id = 2}]', "earlier slot"),
        (HEAD + "[[groups]]\nslots = [{id = 1}, {id = 1}]", "used twice"),
        (HEAD + '[[groups]]\nslots = [{links = [{to = "x", must = ["rhyme"]}]}]', "not a prototype"),
        (HEAD + '[[groups]]\nslots = [{id = 1}, {links = [{to = 1, must = ["rime"]}]}]', "Did you mean 'rhyme'"),
        (HEAD + '[[groups]]\nslots = [{metre = "iambic-trimeter"}]', "Did you mean 'meter'"),
        (HEAD + "[[groups]]\nslots = [{meter = [1]}]", "must be text"),
        ('version = 1\ndomain = "chords"\n[[groups]]\nslots = [{}]', "a form for 'chords'"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, message):
    (tmp_path / "form.toml").write_text(text)
    with pytest.raises(RondelError, match=message):
        rondel.forms(tmp_path / "form.toml")
