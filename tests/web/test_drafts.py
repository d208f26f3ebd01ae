"""Edits, verdicts, exports and history, with no browser."""

import random
from contextlib import suppress

import pytest
from pydantic import TypeAdapter

import rondel
from rondel import RondelError
from rondel.music.abc.writer import to_abc
from rondel.web.edits import Edit
from rondel.web.exports import export, formats_of
from rondel.web.intake import Start
from rondel.web.music import song_of, tune_of
from rondel.web.store import History, PieceStore
from rondel.web.uploads import from_tune, from_upload
from rondel.web.verdicts import to_mend
from rondel.web.view import view_of
from rondel.web.writing import DraftWriter


def edited(draft, do, **fields):
    return TypeAdapter(Edit).validate_python({"do": do, **fields}).apply(draft)


def crossed(draft):
    parts = view_of(draft, 800)["parts"]
    return [at for at, part in enumerate(parts) if any(r["state"] == "fault" and r["own"] for r in part["remarks"])]


def written(draft, scope):
    return DraftWriter().write(draft, scope, lambda news: None)


@pytest.fixture(scope="module")
def drafts(quatrain, air):
    poem, tune = from_upload("poem.txt", quatrain.encode("utf-16")), from_upload("AIR.ABC", air.encode())
    return {"poem": poem, "tune": tune, "song": written(edited(poem, "sing"), "tune")}


def test_a_rhyme_outlives_the_line_that_began_it():
    draft = edited(Start(kind="poem", form="AB AA").draft(), "remove", at=0)
    assert (draft.form.shape, draft.form.classes(["rhyme"])) == ((1, 2), [0, 1, 1])


def test_links_and_locks_move_with_their_lines(drafts):
    draft = edited(edited(drafts["poem"], "lock", at=2, locked=True), "add", at=0)
    assert (draft.form.classes(["rhyme"]), draft.locked, draft.gaps) == ([0, 1, 2, 0, 2], {3}, {1})


def test_a_typed_refrain_comes_again():
    draft = edited(Start(kind="poem", form="triolet").draft(), "text", at=0, text="The gate is open to the lane")
    assert (draft.gaps, draft.locked) == ({1, 2, 4, 5, 7}, {0})


def test_a_locked_line_is_mended_by_changing_its_partner(drafts):
    draft = edited(drafts["poem"], "text", at=2, text="I doubt that I shall see this town at all,")
    assert to_mend(draft).choices[0] == {0}


def test_a_draft_with_gaps_keeps_the_poet_s_lines():
    draft = from_upload("", b"The boats come home before the ___,\n___\nAnd all the gulls have gone to sleep")
    assert (draft.gaps, draft.locked) == ({0, 1}, {2})


def test_an_uploaded_tune_is_unchanged(jigs):
    for jig in jigs[:20]:
        draft = from_tune(jig)
        assert tune_of(draft).notes == jig.notes
        assert not to_mend(draft).choices[0]


def test_a_half_typed_bar_is_kept_and_pointed_out(drafts):
    draft = edited(drafts["tune"], "text", at=2, text="c")
    assert draft.parts[2] == "c"
    assert crossed(draft) == [2]
    assert len(tune_of(draft).bars) == 8


def test_a_song_keeps_its_tune_when_a_word_changes(drafts):
    changed = edited(drafts["song"], "text", at=0, text="The steamer leaves at seven in the rain,")
    assert song_of(changed).tune.notes == song_of(drafts["song"]).tune.notes


@pytest.mark.parametrize("kind", ["poem", "tune", "song"])
def test_each_export_can_be_read_again(drafts, kind):
    for name in formats_of(drafts[kind]):
        content = export(drafts[kind], name)
        if name.endswith(("svg", "wav", "pdf")):
            assert content.lstrip().startswith({"svg": b"<", "wav": b"RIFF", "pdf": b"%PDF"}[name[-3:]])
        else:
            again = from_upload(f"piece.{name}", content)
            assert len(again.parts) == len(drafts[kind].parts)
            assert name.startswith("form") or again.parts[:-1] == drafts[kind].parts[:-1]


def test_an_uploaded_song_has_the_lines_that_its_capitals_show(quatrain, drafts):
    for song in rondel.song(words=quatrain, seed=0, n=12):
        assert from_upload("song.abc", to_abc(song.tune).encode()).parts == drafts["poem"].parts


@pytest.mark.parametrize("kind", ["poem", "tune", "song"])
def test_any_edits_leave_a_draft_that_can_be_shown_and_kept(drafts, kind, tmp_path):
    rng, draft, store = random.Random(0), drafts[kind], PieceStore(tmp_path)
    texts = ["", "___", "!", "G2 A2 B2", "z6", "|: C :|", "A rose", "1984", "The ___ is red", "[K:F] B6-", "日本語 x"]
    for _ in range(50):
        at, to = (rng.randrange(len(draft.parts)) for _ in range(2))
        do, fields = rng.choice(
            [("text", {"text": rng.choice(texts)}), ("add", {}), ("remove", {}), ("divide", {}),
             ("lock", {"locked": True}), ("paste", {"lines": rng.sample(texts, 2)}),
             ("link", {"to": to, "relation": rng.choice(list(draft.domain.relations)), "wanted": rng.random() < 0.7})]
        )  # fmt: skip
        with suppress(RondelError):
            draft = edited(draft, do, at=at, **fields)
        assert len(view_of(draft, 800)["parts"]) == len(draft.form)
        assert store.load(store.save(History(past=(draft,)))[0]).draft == draft


def test_work_saved_by_the_first_version_opens(cases):
    work = History.model_validate_json((cases / "work-v1.json").read_bytes())
    assert [draft.kind for draft in work.past] == ["tune", "poem", "song"]
    assert song_of(work.draft).syllables[1].text == "fer"
    assert tune_of(work.undone().undone().draft).title == "The Low Road"


@pytest.mark.parametrize("text", ["B4 d2 |", "|: B4 d2 :|", "B", "z6", '"Em"{c}B2 ~e2 d2-'])
def test_a_locked_bar_is_left_exactly_as_it_was_typed(drafts, text):
    draft = edited(edited(drafts["tune"], "text", at=1, text=text), "lock", at=2, locked=True)
    again = written(edited(draft, "link", at=5, to=1, relation="rhythm"), "unlocked")
    assert again.parts[1:3] == draft.parts[1:3] == (text, drafts["tune"].parts[2])
    assert again.parts != draft.parts


def test_pasted_lines_fill_the_empty_ones_and_overwrite_no_other(drafts):
    assert edited(Start(kind="poem", form="ABA").draft(), "paste", at=0, lines=["a", "b"]).parts == ("a", "b", "")
    assert edited(drafts["poem"], "paste", at=0, lines=["a", "b"]).parts == ("a", "b", *drafts["poem"].parts[1:])


def test_one_tune_is_chosen_from_a_book(air):
    book = (air + "\n" + air.replace("Low", "High")).encode()
    assert from_upload("book.abc", book) == ["The Low Road", "The High Road"]
    assert from_upload("book.abc", book, 1).title == "The High Road"


def test_a_tab_that_was_left_behind_keeps_its_history(drafts):
    work = History(past=tuple(drafts.values()))
    assert work.as_it_was(drafts["tune"]).undone().draft == drafts["poem"]


def test_a_fact_keeps_its_line_when_that_is_rewritten_and_one_with_no_room_waits(drafts, small):
    brief = "1. The ferry leaves at seven.\n\n2. Her laboratory overlooked the harbor of Antananarivo for thirty years."
    draft = edited(drafts["poem"], "brief", text=brief)
    others = DraftWriter(small, "fast").candidates(draft, 0, lambda news: None)
    assert others
    assert all("seven" in line.lower() for line in others)
    assert view_of(draft, 800)["remarks"] == [f"Not said: {draft.facts[1]}"]
