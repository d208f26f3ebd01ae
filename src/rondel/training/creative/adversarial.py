"""The adversarial phase: Creative-GAN's policy gradients, and GumbelGAN's straight-through samples."""

from collections.abc import Callable, Iterator
from statistics import fmean

import torch
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, gumbel_softmax, softplus

from rondel.training.creative.discriminator import Discriminator
from rondel.training.creative.generator import Generator, Memory
from rondel.training.creative.phase import descend
from rondel.training.creative.presets import Preset
from rondel.training.team import Team

JUDGE_STEPS = 3  # for each of the generator's

Judge = Callable[[Tensor], Tensor]  # from rows of tokens to the logit of each one's being a person's


def rollout_values(generator: Generator, judge: Judge, context: Tensor, drawn: Tensor, preset: Preset) -> Tensor:
    """For each token drawn, the reward to be expected once it is written, from Monte Carlo completions.

    Tokens between two strides share the later estimate. It is unbiased for them, as they too led to it.
    """
    values, length, copies = [], drawn.shape[1], preset.rollouts
    whole, memory, read = torch.cat([context, drawn], 1), Memory(), 0
    with torch.no_grad():
        for written in range(preset.stride, length, preset.stride):
            place = context.shape[1] + written - 1
            _, memory = generator.reader(whole[:, read:place], memory)
            read, prefix = place, drawn[:, :written].repeat_interleave(copies, 0)
            past = [part.repeat_interleave(copies, 0) for part in memory]
            rest = generator.sample(prefix[:, -1:], length - written, past)
            values.append(judge(torch.cat([prefix, rest], 1)).sigmoid().view(-1, copies).mean(1))
        values.append(judge(drawn).sigmoid())
    return torch.stack(values, 1).repeat_interleave(preset.stride, 1)[:, :length]


def policy_loss(
    generator: Generator, judge: Judge, context: Tensor, length: int, preset: Preset
) -> tuple[Tensor, Tensor]:
    """REINFORCE as in SeqGAN, and the mean reward. A token's baseline is the other rows' value at its place."""
    drawn = generator.sample(context, length)
    values = rollout_values(generator, judge, context, drawn, preset)
    baseline = (values.sum(0) - values) / (len(values) - 1)
    logits, _ = generator(torch.cat([context, drawn[:, :-1]], 1), [], last=length)
    likelihood = logits.log_softmax(-1).gather(-1, drawn[..., None])[..., 0]
    return -((values - baseline) * likelihood).mean(), values[:, -1].mean()


def gumbel_loss(
    generator: Generator, judge: Judge, context: Tensor, length: int, preset: Preset
) -> tuple[Tensor, Tensor]:
    """Both networks are fed one-hot samples, and the gradient goes back as if they were their softmax."""
    drawn, memory = [context], Memory()
    for _ in range(length):
        logits, memory = generator(drawn[-1], memory, last=1)
        drawn.append(gumbel_softmax(logits, hard=True))
    verdicts = judge(torch.cat(drawn[1:], 1))
    return softplus(-verdicts).mean(), verdicts.detach().sigmoid().mean()


LOSSES = {"creative-gan": policy_loss, "gumbel-gan": gumbel_loss}


class Adversarial:
    """The generator continues short passages of the corpus, and the discriminator sees only what follows them.

    The generator's dropout is off, so that the policy that is improved is the one that was sampled.
    """

    def __init__(self, method: str, start: Generator, tokens: Tensor, preset: Preset, rate: float) -> None:
        self.generator, self.discriminator = start.copy(), Discriminator(start)
        self.networks: nn.Module = nn.ModuleList([self.generator, self.discriminator])
        self.optimizers = [
            torch.optim.Adam(network.parameters(), own, preset.betas, fused=True)
            for network, own in ((self.generator, rate), (self.discriminator, preset.judge_rate))
        ]
        self._loss, self._tokens, self._preset = LOSSES[method], tokens, preset
        self._length = preset.sample_length(start.span)

    def steps(self, numbers: range, team: Team) -> Iterator[dict[str, float]]:
        """Each process of a team draws a whole batch of its own, as the baseline and the discriminator's norms need."""
        for step in numbers:
            taught = [self._teach_judge(team) for _ in range(JUDGE_STEPS + self._preset.warm_up * (step == 0))]
            figures = {name: fmean(one[name] for one in taught[-JUDGE_STEPS:]) for name in taught[0]}
            yield figures | self._teach_generator(team)

    def _teach_generator(self, team: Team) -> dict[str, float]:
        contexts, rewards = self._passages()[0].chunk(self._preset.slices), []

        def losses() -> Iterator[Tensor]:
            for context in contexts:
                loss, reward = self._loss(
                    self.generator, self.discriminator.eval(), context, self._length, self._preset
                )
                rewards.append(reward.item())
                yield loss / len(contexts)

        return {"loss": descend(losses(), self.optimizers[0], team), "reward": fmean(rewards)}

    def _passages(self) -> tuple[Tensor, Tensor]:
        """Contexts, and what the corpus has after them."""
        lead, size = self._length // 2, len(self._tokens) - 1
        places = torch.randint(size, (self._preset.batch, 1)) + torch.arange(lead + self._length)
        rows = self._tokens[places % size].to(self.generator.bias.device)
        return rows[:, :lead], rows[:, lead:]

    def _teach_judge(self, team: Team) -> dict[str, float]:
        context, real = self._passages()
        logits = self.discriminator.train()(torch.cat([real, self.generator.sample(context, self._length)]))
        human = torch.arange(len(logits), device=logits.device) < len(real)
        loss = descend([binary_cross_entropy_with_logits(logits, human.float())], self.optimizers[1], team)
        return {"discriminator/loss": loss, "discriminator/accuracy": ((logits > 0) == human).float().mean().item()}
