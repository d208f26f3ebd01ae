"""All that is asked of Rondel's writer of tunes, in a shape that can be sent to another machine."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

from rondel.api.options import first_written
from rondel.api.styles import Choice, choose_writer
from rondel.errors import RondelError, located, require
from rondel.files import StrPath
from rondel.form import Form
from rondel.music import sampling
from rondel.music.drafts import bars_that_stand, given_bars
from rondel.music.rhythms import DATA
from rondel.music.tune import Bar, Tune
from rondel.music.writer.network import WEIGHTS
from rondel.music.writer.writer import Request, write_tune
from rondel.prior import Prior
from rondel.research.names import DEFAULT


@dataclass(frozen=True)
class TuneOrder:
    """With no `form`, each tune has one drawn that suits `bars`, `key` and `time`. `place` names the user's tune."""

    request: Request
    form: Form | None
    place: str
    revising: bool
    style: StrPath | None
    bars: int | None
    key: str | None
    time: str | None

    def forms(self, prior: Prior, seed: int) -> Iterator[Form]:
        return iter([self.form]) if self.form else sampling.sampled_forms(prior, seed, self.bars, self.key, self.time)

    def write(self, seed: int) -> Tune:
        weights = self._choice.holds(WEIGHTS)
        request = replace(self.request, folder=weights.parent if weights else DATA)
        if self.form is None:
            hasty = replace(request, attempts=sampling.ATTEMPTS, sharpness=sampling.SHARPNESS)
            return first_written(self.forms(self._prior, seed), lambda form, _: self._in(form, hasty, seed), seed)
        try:
            return self._in(self.form, request, seed)
        except RondelError:
            if not self.revising:
                raise
            return self._in(self.form, request, seed, widely=True)  # bars linked to a changed one may leave it no room

    @cached_property
    def _choice(self) -> Choice:
        return choose_writer("melody", self.style, DEFAULT)

    @cached_property
    def _prior(self) -> Prior:
        return self._choice.prior(sampling.SHIPPED_PRIOR)

    def _in(self, form: Form, request: Request, seed: int, widely: bool = False) -> Tune:
        draft: list[Bar | None] = [None] * len(form)
        if (source := request.source) is not None:
            with located(self.place):
                draft = bars_that_stand(source, form, widely) if self.revising else given_bars(source, form)
                require(self.revising or None in draft, "there is nothing to fill: leave a bar empty, or give --bars")
        return write_tune(replace(request, form=form, draft=draft), seed)
