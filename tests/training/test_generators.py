"""The two encoders and the discriminator are what their papers describe, and NumPy runs them as PyTorch does."""

import math

import numpy as np
import pytest
import torch
from torch import nn

from rondel.models.generator import END, SmallModel
from rondel.training.creative.discriminator import Discriminator
from rondel.training.creative.generator import Generator
from rondel.training.creative.presets import ENCODERS, PRESETS, Shape
from rondel.training.creative.text import as_text, learn_tokenizer, stream

SIZE = 30
both = pytest.mark.parametrize("encoder", ENCODERS)


def small(encoder, drop=0.0, span=12):
    torch.manual_seed(0)
    generator = Generator(encoder, SIZE, *Shape(16, 24, 2, span, drop, 2))
    for weights in generator.parameters():  # so that none is left at zero, where it would test nothing
        weights.data += 0.1 * torch.randn_like(weights)
    return generator.eval()


def test_the_paper_preset_has_the_papers_sizes_and_settings():
    paper = PRESETS["paper"]
    with torch.device("meta"):
        lstm, transformer = (Generator(name, 100, *paper.shapes[name]) for name in ENCODERS)
    assert [(cell.input_size, cell.hidden_size) for cell in lstm.reader.encoder.layers] == [
        (400, 1150),
        (1150, 1150),
        (1150, 400),
    ]
    assert [block.up.weight.shape for block in transformer.reader.encoder.layers] == [(1024, 410)] * 12
    assert transformer(torch.zeros(2, 5, dtype=torch.long, device="meta"), [])[0].shape == (2, 5, 100)
    assert (lstm.span, transformer.span, paper.batch, paper.betas) == (70, 150, 50, (0.7, 0.8))


@both
@pytest.mark.parametrize("training", [False, True])
def test_reading_in_segments_with_memory_is_reading_at_once(encoder, training):
    generator, tokens = small(encoder).train(training), torch.randint(SIZE, (3, 12))
    memory, parts = [], []
    for segment in tokens.split([5, 2, 5], 1):
        logits, memory = generator(segment, memory)
        parts.append(logits)
    assert torch.allclose(torch.cat(parts, 1), generator.eval()(tokens, [])[0], atol=1e-5)
    assert not torch.allclose(parts[-1], generator(tokens[:, 7:], [])[0], atol=1e-3)


def test_the_transformer_knows_distances_and_not_places():
    generator, tokens = small("transformer-xl", span=3), torch.randint(SIZE, (1, 7))

    def last(row):
        memory = []
        for token in row.split(1, 1):
            logits, memory = generator(token, memory)
        return logits

    # Two layers that each look three back reach six.
    assert torch.allclose(last(tokens), last(torch.cat([torch.randint(SIZE, (1, 20)), tokens], 1)), atol=1e-5)
    del generator.reader.encoder.layers[1]  # alone, a layer without distances would not see the order
    assert not torch.allclose(last(torch.tensor([[1, 2, 3, 4]])), last(torch.tensor([[2, 1, 3, 4]])), atol=1e-4)


@both
def test_the_decoder_is_the_embedding(encoder):
    generator = small(encoder)
    assert [name for name, weights in generator.named_parameters() if weights.shape == (SIZE, 16)] == [
        "reader.embedding"
    ]
    generator(torch.tensor([[1, 2]]), [])[0].square().sum().backward()
    assert generator.reader.embedding.grad[7].any()


def test_the_lstm_drops_weights_words_and_channels_and_penalises_activity():
    generator, seen = small("awd-lstm", drop=1).train(), []
    encoder = generator.reader.encoder
    encoder.register_forward_pre_hook(lambda _, given: seen.append(given[0]))
    states, _ = generator.reader(torch.arange(SIZE).repeat(8, 2), [])
    silent = states == 0
    assert 0.2 < silent.float().mean() < 0.6 and (silent == silent[:, :1]).all()
    gone = (seen[0] == 0).all(-1).view(16, SIZE)
    assert gone.any() and (gone == gone[0]).all()
    encoder.penalty.backward()
    cell = encoder.layers[0]
    assert 0.4 < (cell.weight_hh.grad == 0).float().mean() < 0.6 and cell.weight_ih.grad.all()


@both
def test_numpy_gives_the_same_logits(encoder, tmp_path):
    generator, rows = small(encoder, span=4).half().float(), torch.randint(SIZE, (2, 9))
    generator.save(tmp_path / "weights")
    model, memory = SmallModel(tmp_path / "weights"), []
    for token in rows.split(1, 1):
        logits, memory = generator(token, memory)
    contexts = [model.start(row[:-1].tolist())[0] for row in rows]
    short = model.start([3])[0]  # contexts of other lengths may share a call
    found = model.extend([*contexts, short], [*rows[:, -1].tolist(), 5])[1]
    assert np.allclose(found[:2], logits[:, 0].detach(), atol=1e-4)
    assert np.allclose(found[2], model.start([3, 5])[1], atol=1e-5)


@both
def test_samples_follow_the_distribution(encoder):
    generator, context = small(encoder), torch.tensor([[4, 9]])
    drawn = generator.sample(context.repeat(20_000, 1), 1)
    assert torch.allclose(drawn[:, 0].bincount() / 20_000, generator(context, [])[0][0, -1].softmax(-1), atol=0.012)


@pytest.mark.parametrize("works", [1, 3, 100])
def test_every_token_of_a_test_set_is_scored_once(works):
    generator, rng = small("awd-lstm"), np.random.default_rng(works)
    generator.reader.embedding.data[:] = 0
    tokens = [END, *(t for _ in range(works) for t in (*rng.integers(1, SIZE, rng.integers(1, 40)).tolist(), END))]
    expected = -generator.bias.log_softmax(0)[tokens[1:]].sum().item()
    assert math.isclose(generator.nats(torch.tensor(tokens)), expected, rel_tol=1e-4)


@both
def test_the_discriminator_starts_from_the_generator_and_pools_three_ways(encoder):
    generator, tokens, seen = small(encoder), torch.randint(SIZE, (4, 6)), []
    discriminator = Discriminator(generator).eval()
    discriminator.head.register_forward_pre_hook(lambda _, given: seen.append(given[0]))
    verdicts, states = discriminator(tokens), generator.reader(tokens, [])[0]
    assert torch.equal(seen[0], torch.cat([states[:, -1], states.max(1).values, states.mean(1)], 1))
    assert list(map(type, discriminator.head)) == ([nn.Linear, nn.BatchNorm1d, nn.ReLU] * 3)[:-1]
    assert torch.allclose(discriminator(nn.functional.one_hot(tokens, SIZE).float()), verdicts, atol=1e-6)
    assert not set(discriminator.parameters()) & set(generator.parameters())


def test_the_tokenizer_spells_anything_and_hears_no_difference_in_quotes():
    tokenizer = learn_tokenizer(["the rain and the wind\n"] * 9, 300)
    curly, straight = (
        as_text([["the  rain’s “wind”", "the café"], ["<|end|>"]]),
        'the rain\'s "wind"\nthe café\n\n<|end|>\n',
    )
    tokens = stream([curly], tokenizer).tolist()
    assert tokens == stream([straight], tokenizer).tolist() and tokens.count(END) == 2
    assert [line.strip() for line in tokenizer.decode(tokens).split("\n")] == straight.split("\n")
    assert tokens.count(tokenizer.token_to_id("Ġthe")) == 2
