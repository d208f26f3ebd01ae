"""Fuzz one of the parsers with atheris. Anything but a piece or a RondelError is a fault.

python tests/fuzz.py abc|scheme|poem -max_total_time=300
"""

import sys
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["rondel"]):
    import rondel
    from rondel.formats import one_piece
    from rondel.formats.table import BY_SUFFIX
    from rondel.formats.text.page import parse_poem
    from rondel.languages import Line
    from rondel.languages.en.lexicon import EnglishLexicon
    from rondel.languages.en.sung import sung_syllables
    from rondel.languages.en.words import split_words
    from rondel.music.phrases import melody_form
    from rondel.verse.domain import verse_form
    from rondel.verse.intent import intended_form

LEXICON = EnglishLexicon()
SELDOM = 16  # analysis is slow, so it follows only one reading in so many


def abc(text):
    _, tune = one_piece(text, rondel.Tune, gaps=text.startswith(" "))
    for suffix in (".abc", ".mid", ".musicxml") if len(tune.spans) < 40 else ():
        BY_SUFFIX[suffix].encode([tune])
    if len(tune.spans) < 10 and len(text) % SELDOM == 0:
        rondel.analyze(tune)


def scheme(text):
    spec, _, meter = text.replace("/", "").partition("\n")
    with suppress(rondel.RondelError):
        str(melody_form(spec, len(meter) or None, *meter.split(",")[:2]))
    str(verse_form(spec, meter or None))


def poem(text):
    read = parse_poem(text, gaps := text.startswith(" "))
    split_words(text)
    if len(text) % SELDOM == 0:
        sung_syllables(Line(read.lines[0], LEXICON), {})
        intended_form(read, LEXICON) if gaps else rondel.check(read, rondel.analyze(read).form)


SEEDS = {
    abc: [
        "X:1\nT:A\nM:6/8\nL:1/8\nQ:1/4=90\nP:AB2\nK:Dmix\nP:A\n"
        'A|:"D"d>AF (3DFA [Ac]2|1 B-B z:|2 {g}^d3||\nw:a-b _ * c\n',
        " X:2\nM:C|\nV:1 clef=bass\nK:Bb exp ^f\n[V:1] C,4 ___|| [M:3/4][K:G] Z2 | !trill!c'/2<d (5:4:3abc ::\n",
    ],
    scheme: ["ABAB CDCD\niambic-pentameter,8 syllables", "AABA'\nDmix,6/8", "Terza Rima", "jig\nb flat minor"],
    poem: [
        "---\ntitle: a\n---\n# The Sea\nby Ann Lee\n\n1. The *tide* is high, 'tis 1,984[1]\n2. And so am I"
        "\n\n[Chorus]\nLa\n\nChorus",
        " The boats come home before the ___,\n___\nAnd all the gulls have gone to sleep (x2)\n\nII\n> belovèd—o'er $5",
    ],
}


# Most of the parsing is by regular expressions, into which the fuzzer cannot see.
WORDS = """
|: :| :: [1 [2 |] (3 (9:: / // 0 99 >>> z Z0 Z9 x , ' ^^ __ = - ~ & \\ \\u \\ud800 [K: [M: [L:1/ [V: [P:
Q:1/4=0 w: V: P: K: M:none L:1/999 octave=9 transpose=-99 ___ ... ** [Chorus] Verse IV
1st 0.5 's 't è ß İ ² ٣ 😀 \u0301 \u2028 \0 syllables"""


def main():
    (parse,) = (parse for parse in SEEDS if parse.__name__ == sys.argv[1])

    def one(data):
        with suppress(rondel.RondelError):
            parse(data.decode(errors="ignore"))

    with TemporaryDirectory() as corpus:
        for number, seed in enumerate(SEEDS[parse]):
            Path(corpus, str(number)).write_text(seed, encoding="utf-8")
        words = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in WORDS.split())
        (listed := Path(corpus, "words")).write_text("".join(f'"{word}"\n' for word in words), encoding="ascii")
        atheris.Setup([sys.argv[0], f"-dict={listed}", "-max_len=300", "-timeout=10", *sys.argv[2:], corpus], one)
        atheris.Fuzz()


if __name__ == "__main__":
    main()
