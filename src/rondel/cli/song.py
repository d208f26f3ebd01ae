"""Write a song: words and tune from one form.

examples:
  rondel song "the harvest moon" --form ballad -o song.musicxml
  rondel song --words poem.txt --time 3/4 --arrange guitar -o song.pdf
  rondel song "going home" --tune air.abc"""

from argparse import ArgumentParser, Namespace
from pathlib import Path

import rondel
from rondel.cli import options
from rondel.cli.terminal import say, tell, tell_lost, writing
from rondel.formats import as_text


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("topic", nargs="?", metavar="TOPIC", help="what the song is about")
    words = parser.add_argument_group("the words")
    options.add_say(words)
    options.add_form(words)
    words.add_argument("--words", metavar="FILE", type=Path, help="set this poem")
    options.add_voice_and_effort(words)
    options.add_model(words)
    options.add_drafter(words)
    words.add_argument("--style", metavar="DIR", help="a folder made by `rondel train` from poems")
    options.add_speech(words)
    tune = parser.add_argument_group("the tune")
    tune.add_argument("--tune", metavar="FILE", type=Path, help="sing to this tune")
    options.add_track(tune)
    tune.add_argument("--key", metavar="K", help="like G, Em or Ador (default: a major key)")
    tune.add_argument("--time", metavar="T", help="4/4, 3/4, 6/8, 2/4 or 2/2")
    tune.add_argument("--range", metavar="R", help="the lowest and highest notes (default: C4-E5)")
    tune.add_argument("--instrument", metavar="NAME", help="the voice or instrument that has the melody, like tenor")
    options.add_arrangement(tune, "--arrange", "arrange")
    result = parser.add_argument_group("the result")
    result.add_argument("--seed", metavar="N", type=int, help="the same seed gives the same song")
    result.add_argument("-n", metavar="COUNT", type=int, default=1, help="write this many songs")
    options.add_cluster(result)
    options.add_json(result)
    result.add_argument(
        "-o",
        "--output",
        metavar="FILE",
        help="save as .abc, .mid, .musicxml, .mxl, .pdf, .svg, .wav, .cho, .jsonl or .txt",
    )
    options.add_paper(result)
    options.add_save_form(result)


def run(args: Namespace) -> int:
    with writing() as (report, show):
        songs = rondel.song(progress=report, on_lines=show, **options.given(args))
    if args.json or not args.output:
        say(as_text(songs, args.json))
    for number, song in enumerate(songs, 1):
        tell_lost(song.said, f"song {number}, " * (len(songs) > 1))
        if song.form and song.form.about and not (args.form or args.words or args.tune):
            tell(f"form: {song.form.about}")
    for remark in dict.fromkeys(remark for song in songs for remark in song.tune.remarks):
        tell(f"Note: {remark}")
    if args.seed is None and not (args.words and args.tune):
        tell(f"seed: {min(song.seed or 0 for song in songs)}")
    return 0
