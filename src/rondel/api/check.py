"""The verb that judges a piece against a form: `check`."""

from rondel.errors import located, require
from rondel.files import StrPath
from rondel.form import Form, Report
from rondel.form import check as judge
from rondel.form.model import cut
from rondel.formats import Piece, PieceSource, one_piece
from rondel.languages import Lexicon, language_of, load_lexicon
from rondel.music.domain import MELODY
from rondel.music.phrases import form_at_length
from rondel.music.tune import Tune
from rondel.verse.domain import verse_domain, verse_form


def check(
    piece: PieceSource,
    form: Form | StrPath,
    *,
    meter: str | None = None,
    time: str | None = None,
    strict: bool = False,
    track: str | int | None = None,
    pronunciations: StrPath | None = None,
) -> Report:
    """Judge a poem or a tune against a name, a scheme, a file or a Form. The report is true if the form holds.

    `meter` replaces a poem's meters, and `time` a tune's time. With `strict`, the licences that writers
    take (an imperfect rhyme, a phrase that runs on) are faults too.
    """
    return check_piece(*one_piece(piece, None, track), form, meter, time, strict, load_lexicon(pronunciations))


def check_piece(
    place: str, piece: Piece, form: Form | StrPath, meter: str | None, time: str | None, strict: bool, lexicon: Lexicon
) -> Report:
    if isinstance(piece, Tune):
        wanted = form_at_length(form, piece, meter or time)
        return judge(
            cut(piece.bars, wanted.shape) if len(piece.bars) == len(wanted) else [piece.bars], wanted, MELODY, strict
        )
    require(time is None, "--time is for a tune; a poem has a --meter")
    wanted, stanzas = verse_form(form, meter), piece.parts(lexicon)
    with located(place):
        language_of(lexicon.code).require_language([line for stanza in stanzas for line in stanza])
        return judge(stanzas, wanted, verse_domain(lexicon), strict)
