"""The verb that judges a piece against a form: `check`."""

from dataclasses import replace

from rondel.api.options import files_among, require_compatible
from rondel.errors import located, require
from rondel.files import StrPath
from rondel.form import Form, Report
from rondel.form import check as judge
from rondel.form.named import read_once
from rondel.formats import Output, Piece, PieceSource, one_piece
from rondel.formats.marked_sheet import Sheet
from rondel.languages import Lexicons, language_of
from rondel.music import intent
from rondel.music.analysis import analyze_tune
from rondel.music.harmony.domain import asks_for_part_writing, check_part_writing, is_for_choir
from rondel.music.phrases import form_at_length
from rondel.music.scoring import score_of
from rondel.music.tune import Tune
from rondel.verse.domain import form_language, in_language, require_words, verse_domain, verse_form
from rondel.verse.intent import intended_form
from rondel.verse.parody import form_like
from rondel.verse.poem import Poem


def check(
    piece: PieceSource,
    form: Form | StrPath | None = None,
    *,
    like: PieceSource | None = None,
    meter: str | None = None,
    time: str | None = None,
    strict: bool = False,
    track: str | int | None = None,
    language: str | None = None,
    accent: str | None = None,
    pronunciations: StrPath | None = None,
    output: StrPath | None = None,
) -> Report:
    """Judge a poem or a tune against a name, a scheme, a file or a Form. The report is true if the form holds.

    `like` is another piece, whose form it is to keep. With neither, the form is the one that the piece is aiming at,
    and the report's `form` says which that is. `meter` replaces a poem's meters, and `time` a tune's time. With
    `strict`, the licences that writers take (an imperfect rhyme, a phrase that runs on) are faults too. `output` saves
    a poem with its beats, feet, rhymes and faults marked, as .svg or .pdf.

    The form "satb" is the rules of part-writing. It is the one that a score for four voices is aiming at.
    """
    saved = None if output is None else Output(output, Sheet, inputs=(form, *files_among(piece, like), pronunciations))
    lexicons, (place, found) = Lexicons.asked(language, accent, pronunciations), one_piece(piece, None, track)
    require(not saved or isinstance(found, Poem), "-o marks up a poem; to print a tune, use `rondel arrange -o`")
    report = check_piece(place, found, asked_form(form, like, lexicons), meter, time, strict, lexicons)
    if saved and isinstance(found, Poem):
        saved.save([Sheet(found, report, lexicons.of(known=report.language))])
    return report


def asked_form(form: Form | StrPath | None, like: PieceSource | None, lexicons: Lexicons) -> Form | StrPath | None:
    require_compatible(form, like, None, None)
    if like is None:
        return None if form is None else read_once(form)
    place, pattern = one_piece(like, None)
    with located(place):
        if isinstance(pattern, Tune):
            return analyze_tune(pattern).form
        return form_like(pattern, pattern.lexicon(lexicons))


def check_piece(
    place: str, piece: Piece, form: Form | StrPath | None, meter: str | None, time: str | None, strict: bool,
    lexicons: Lexicons,
) -> Report:  # fmt: skip
    if isinstance(piece, Tune):
        with located(place):
            if asks_for_part_writing(form) or (not (form or time) and piece.score and is_for_choir(piece.score)):
                return check_part_writing(score_of(piece), strict)
            spec = form or intent.intended_form(piece)
        return intent.heard_against(piece, form_at_length(spec, piece, meter or time), strict)[1]
    require(time is None, "--time is for a tune; a poem has a --meter")
    asked = None if form is None else verse_form(form, meter)
    with located(place):
        stanzas = piece.parts(lexicon := piece.lexicon(lexicons, form_language(asked)))
        require_words([line for stanza in stanzas for line in stanza])
        wanted = in_language(asked or verse_form(intended_form(piece, lexicon), meter), language_of(lexicon.code))
        report = judge(stanzas, wanted, verse_domain(lexicon), strict)
    return replace(report, set_aside=piece.set_aside, language=lexicon.code)
