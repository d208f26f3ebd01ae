"""Both adversarial losses teach the generator, and a phase can be stopped, resumed and watched."""

from dataclasses import replace

import pytest
import torch
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator
from torch.nn.functional import one_hot

from rondel.training.creative.adversarial import LOSSES, Adversarial, policy_loss, rollout_values
from rondel.training.creative.generator import Generator
from rondel.training.creative.phase import descend
from rondel.training.creative.presets import ENCODERS, METHODS, PRESETS, Schedule, Shape
from rondel.training.creative.recipe import Streams, fine_tune, go_on
from rondel.training.run import Run
from rondel.training.team import Team

SIZE, LENGTH = 6, 6
PRESET = replace(
    PRESETS["smoke"],
    batch=32,
    sample=LENGTH,
    stride=2,
    warm_up=10,
    judge_rate=1e-2,
    adversarial={"toy": Schedule(0, 2e-2)},
)
CONTEXT = torch.ones(32, 2, dtype=torch.long)
encoders, methods = pytest.mark.parametrize("encoder", ENCODERS), pytest.mark.parametrize("method", LOSSES)


def untrained(encoder="awd-lstm"):
    torch.manual_seed(0)
    return Generator(encoder, SIZE, *Shape(8, 8, 1 + (encoder == "awd-lstm"), 8, 0.25, 2)).eval()


def toy_corpus(tokens=(3, 4)):
    """One work, of two tokens only."""
    torch.manual_seed(1)
    stream = torch.cat([torch.tensor([0]), torch.tensor(tokens)[torch.randint(2, (400,))], torch.tensor([0])])
    return Streams(stream, stream)


def likes_threes(rows):
    rows = rows if rows.is_floating_point() else one_hot(rows, SIZE).float()
    return 6 * rows[..., 3].mean(1) - 3


def same(one, other):
    return all(map(torch.equal, one.state_dict().values(), other.state_dict().values()))


@encoders
@methods
def test_an_adversarial_step_moves_every_weight_of_the_generator(encoder, method):
    start = untrained(encoder)
    learner = Adversarial(method, start, toy_corpus().train, replace(PRESET, slices=2), 1e-3)
    list(learner.steps(range(2), Team()))
    moved = zip(start.named_parameters(), learner.generator.parameters())
    assert [name for (name, before), after in moved if torch.equal(before, after)] == []
    taken = [int(next(iter(optimizer.state.values()))["step"]) for optimizer in learner.optimizers]
    assert taken == [2, PRESET.warm_up + 2 * 3]


@encoders
@methods
def test_the_reward_rises_on_a_toy_task(encoder, method):
    generator, rewards = untrained(encoder), []
    optimizer = torch.optim.Adam(generator.parameters(), 5e-2)
    for _ in range(30):
        loss, reward = LOSSES[method](generator, likes_threes, CONTEXT, LENGTH, PRESET)
        descend([loss], optimizer, Team())
        rewards.append(reward)
    assert rewards[0] < 0.3 and rewards[-1] > 0.8


@methods
def test_the_discriminator_alone_teaches_the_generator_a_corpus(method):
    start, streams = untrained(), toy_corpus()
    outcome = go_on(method, start, streams, PRESET, "toy", Run(), "toy", 30)
    before, after = (
        torch.isin(one.sample(CONTEXT * 3, 8), torch.tensor([3, 4])).float().mean() for one in (start, outcome.best)
    )
    assert before < 0.45 and after > 0.8


def test_rollouts_estimate_the_reward_to_be_expected():
    generator, drawn = untrained(), torch.tensor([[3, 1, 2], [1, 5, 3]])
    generator.reader.embedding.data *= 8  # so that what comes next depends on what came before
    values = rollout_values(generator, likes_threes, CONTEXT[:2], drawn, replace(PRESET, stride=1, rollouts=8000))
    for row, value in zip(drawn, values):
        for written in (1, 2):
            rests = torch.cartesian_prod(*[torch.arange(SIZE)] * (3 - written)).view(-1, 3 - written)
            whole = torch.cat([torch.cat([CONTEXT[0], row[:written]]).repeat(len(rests), 1), rests], 1)
            chances = generator(whole[:, :-1], [], last=3 - written)[0].softmax(-1).gather(-1, rests[..., None])
            exact = chances.prod(1)[:, 0] @ likes_threes(whole[:, 2:]).sigmoid()
            assert abs(value[written - 1] - exact) < 0.012
    assert torch.equal(values[:, 2], likes_threes(drawn).sigmoid())


def test_the_baseline_cancels_a_reward_that_is_always_the_same():
    generator = untrained()
    policy_loss(generator, lambda rows: torch.ones(len(rows)), CONTEXT, LENGTH, PRESET)[0].backward()
    assert max(weights.grad.abs().max() for weights in generator.parameters()) < 1e-6


def test_the_checkpoint_is_chosen_on_validation():
    streams = Streams(toy_corpus().train, toy_corpus((1, 2)).train)
    worsening = fine_tune(untrained(), streams, PRESET, 2e-2, 20, Run(), "toy")
    assert worsening.step == 2 and worsening.best.nats(streams.validation) < worsening.last.nats(streams.validation)
    assert fine_tune(untrained(), toy_corpus(), PRESET, 2e-2, 20, Run(), "toy").step > 6


@pytest.mark.parametrize(("method", "encoder"), list(zip(METHODS, [*ENCODERS, ENCODERS[1]])))
def test_a_stopped_phase_ends_as_a_whole_one_does_and_its_curves_have_each_step(method, encoder, tmp_path):
    shares = []

    def stop(stage, share):
        shares.append(share)
        if len(shares) == 7:
            raise KeyboardInterrupt

    def train(run):
        return go_on(method, untrained(encoder), toy_corpus(), replace(PRESET, batch=4), "toy", run, "toy", 12)

    with pytest.raises(KeyboardInterrupt):
        train(Run(tmp_path, progress=stop))
    resumed, whole, again = train(Run(tmp_path, progress=stop)), train(Run()), train(Run(tmp_path, progress=stop))
    assert [round(12 * share) for share in shares] == [*range(1, 8), *range(7, 13)]
    assert all(same(one.last, whole.last) and same(one.best, whole.best) for one in (resumed, again))
    curves = EventAccumulator(str(tmp_path / "curves" / "toy")).Reload()
    assert [event.step for event in curves.Scalars("loss")] == list(range(1, 13))
    assert [event.step for event in curves.Scalars("validation")] == list(range(2, 13, 2))
    assert ("reward" in curves.Tags()["scalars"]) == (method != "mle")
