"""Make the generators that ship, which a user's style starts from: pre-trained on prose, and then on verse.

python -m tools.generators --data DIR --work DIR
"""

import argparse
from pathlib import Path

from rondel.files import write_text
from rondel.languages.en.barred import barred
from rondel.languages.en.words import split_words
from rondel.research.poem_corpus import records, training_poems
from rondel.style import TOKENIZER
from rondel.training.creative.likelihood import steps_in
from rondel.training.creative.presets import ENCODERS, PRESETS
from rondel.training.creative.recipe import fine_tune, hold_out, pretrain, tokenizer_in
from rondel.training.creative.style import SHIPPED
from rondel.training.creative.text import as_text
from rondel.training.run import Run

EPOCHS, RATE = 0.7, 5e-3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument("--work", type=Path, required=True, help="for checkpoints; the cpu table's folder serves")
    parser.add_argument("--encoder", choices=ENCODERS, nargs="+", default=ENCODERS)
    args = parser.parse_args()
    args.work.mkdir(parents=True, exist_ok=True)
    preset, run = PRESETS["cpu"], Run(args.work)
    prose = [as_text(record["stanzas"]) for record in records(args.data, "prose")]
    tokenizer = tokenizer_in(args.work, prose, preset)
    poems = map(as_text, training_poems(args.data))
    verse = [text for text in poems if not any(map(barred, {word.key for word in split_words(text)}))]
    streams = hold_out(verse, tokenizer, run.seed)
    write_text(SHIPPED / TOKENIZER, tokenizer.to_str())
    for encoder in args.encoder:
        start = pretrain(encoder, prose, tokenizer, preset, run)
        steps = steps_in(EPOCHS, streams.train, preset, start.span)
        generator = fine_tune(start, streams, preset, RATE, steps, run, f"{encoder}-verse").best
        generator.save(SHIPPED / f"{encoder}.safetensors")
        print(f"{encoder}: {generator.nats(streams.validation) / (len(streams.validation) - 1):.3f} nats a token")


if __name__ == "__main__":
    main()
