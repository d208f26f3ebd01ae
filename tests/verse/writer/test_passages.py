"""Long poems, and lines as they settle."""

import os
import pty
import subprocess
import sys
from dataclasses import replace

import pytest

import rondel
from rondel.models.profile import Profile
from rondel.verse.domain import verse_form
from rondel.verse.request import PoemRequest
from rondel.verse.writer.passages import passage_ends
from rondel.verse.writer.search import PoemSearch
from rondel.writers import Listener


@pytest.mark.parametrize(
    ("shape", "ends"),
    [([3] * 5 + [4], [19]), ([6] * 6 + [3], [12, 24, 39]), ([45], [14, 28, 45]), ([2, 30], [14, 32]), ([1], [1])],
)
def test_passages_end_with_stanzas_where_they_can(shape, ends):
    assert passage_ends(shape, [False] * sum(shape)) == ends


@pytest.mark.parametrize(("gaps", "ends"), [({11, 22}, [13, 24]), ({3}, [24]), ({3, 12}, [12, 24])])
def test_a_gap_stays_with_the_poet_s_next_line_and_the_last_gap_in_the_last_passage(gaps, ends):
    assert passage_ends([4] * 6, [at not in gaps for at in range(24)]) == ends


def test_a_gap_early_in_a_long_draft_has_as_many_candidates_as_any(small):
    draft = "The ___ is on the hill\n" + "And all the birds are still\n" * 21
    form = verse_form("ABCDEFGHIJKLMNOPQRSTUV", "iambic-trimeter")
    poems = rondel.poem(fill=draft, form=form, model=small, seed=1, particles=1, n=3)
    assert len({poem.lines[0] for poem in poems}) == 3


def test_a_long_poem_rhymes_across_passages_and_the_model_is_shown_only_its_last_lines(model, lexicon):
    prompts = []

    class Watched(type(model.network)):
        def start(self, prompt):
            prompts.append(model.tokenizer.decode(prompt))
            return super().start(prompt)

    watched = Watched.__new__(Watched)
    vars(watched).update(vars(model.network))
    form = verse_form("ABA BCB CDC DED EFE FGF GHG HH", "iambic-dimeter")
    (poem,) = PoemSearch(PoemRequest(lexicon, Profile(""), "", form, particles=3)).write(
        replace(model, network=watched), [0], Listener()
    )
    assert rondel.check(poem, form, strict=True)
    assert prompts[-1] == prompts[0] + "".join(f"{line}\n" for line in poem.lines[8:12])


def test_settled_lines_are_those_of_the_poem(small):
    seen = []
    poem = rondel.poem("rain", form="AB CD EF", meter="6", model=small, seed=1, particles=4, on_lines=seen.append)
    assert len(seen) > 2
    assert seen[-1] == poem.stanzas
    for stanzas in seen:
        assert str(poem).startswith(str(rondel.Poem(stanzas)))


def test_a_terminal_sees_the_first_line_before_the_poem_is_done(small):
    screen, terminal = pty.openpty()
    command = [sys.executable, "-m", "rondel", "poem", "rain", "--form", "AABBCC", "--model", small, "--effort", "fast"]
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    with subprocess.Popen([*command, "--seed", "1"], stdout=subprocess.PIPE, stderr=terminal, env=environment) as child:
        os.close(terminal)
        shown = b""
        with os.fdopen(screen, "rb", buffering=0) as rows, pytest.raises(OSError, match="Input/output"):
            while chunk := rows.read(4096):
                shown += chunk
        lines = child.stdout.read().splitlines()
    assert len(lines) == 6
    assert lines[0] in shown
    assert b"Writing" in shown[shown.index(lines[0]) : (shown + lines[-1]).index(lines[-1])]
