"""The writer for `--drafter`: the drafter writes and is told its faults, and Rondel's own writer mends what is left."""

import logging
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace

from rondel.errors import RondelError
from rondel.verse.drafter.client import Chat, Unanswered
from rondel.verse.drafter.messages import corrections, rows_of, task
from rondel.verse.drafter.review import Review, review
from rondel.verse.poem import Poem
from rondel.verse.request import PoemRequest
from rondel.verse.writer.briefs import first_search, one_by_one
from rondel.verse.writer.plan import plan_lines
from rondel.verse.writer.poems import write_poems
from rondel.writers import Listener

ROUNDS = 3
TOKENS, TOKENS_A_LINE = 400, 30

log = logging.getLogger(__name__)


def write_with_drafter(request: PoemRequest, seeds: Sequence[int], listener: Listener) -> list[Poem]:
    return one_by_one(_write, request, seeds, listener)


def _write(request: PoemRequest, seed: int, listener: Listener) -> Poem:
    request = first_search(request, seed).request  # refuses before anything is sent
    if request.draft and not request.rewrite[0]:
        return write_poems(request, [seed], listener)[0]
    if best := _best_draft(request, seed):
        try:
            (poem,) = write_poems(best.request, [seed], listener)
        except RondelError as error:
            log.warning("The drafter's poem cannot be mended (%s), so Rondel writes its own.", error)
        else:
            numbers = ", ".join(str(at + 1) for at, line in enumerate(poem.lines) if line != best.request.draft[at])
            log.info("Rondel wrote or mended these lines of the drafter's poem: %s.", numbers or "none")
            return replace(poem, form=request.form)
    return write_poems(request, [seed], listener)[0]


def _best_draft(request: PoemRequest, seed: int) -> Review | None:
    assert request.form and request.drafter
    plans, reviews = plan_lines(request.form, request.kept, request.lexicon), list[Review]()
    message, trouble = task(request, plans), "the drafter's replies have no lines of verse"
    with closing(Chat(request.drafter, seed)) as chat:
        for _ in range(ROUNDS):
            try:
                rows = rows_of(chat.ask(message, TOKENS + TOKENS_A_LINE * len(plans)))
            except Unanswered as error:
                trouble = str(error)
                break
            found = review(rows, request, plans)
            reviews += [found] * any(row in found.request.draft for row in rows)
            if not found.problems:
                break
            message = corrections(found.problems, len(plans))
    if not reviews:
        log.warning("Rondel writes the poem itself, as %s.", trouble)
    return min(reviews, key=lambda one: one.work, default=None)
