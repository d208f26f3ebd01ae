import pytest
import torch

from rondel.training import loop
from rondel.training.resume import resumed
from rondel.training.run import Run
from rondel.training.settling import settle


class Noisy(torch.nn.Linear):
    def forward(self, rows):
        return super().forward(torch.nn.functional.dropout(rows, 0.5)).square().mean()


def trained(run):
    with loop.seeded(0):
        model, rows = Noisy(4, 2), torch.randn(10, 4)
    return loop.fit(model, lambda at: (rows[at],), 10, run, "noisy", steps=20, batch=3, rate=0.1).weight


def test_a_stopped_run_ends_as_a_whole_one_does(tmp_path, monkeypatch):
    monkeypatch.setattr(loop, "SAVE_EVERY", -1)
    shares = []

    def stop(stage, share):
        if share > 0.5:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained(Run(tmp_path, progress=stop))
    assert torch.equal(trained(Run(tmp_path, progress=lambda stage, share: shares.append(share))), trained(Run()))
    assert shares[0] > 0.05


def test_a_list_goes_on_after_its_last_whole_row(tmp_path):
    run, asked = Run(tmp_path), []
    run.checkpoint("squares", ".jsonl").write_text("0\n1\n4")

    def work(left):
        asked.extend(left)
        return (item * item for item in left)

    assert resumed(run, "squares", "", range(4), work) == resumed(run, "squares", "", range(4), work) == [0, 1, 4, 9]
    assert asked == [2, 3]


class Memoriser(torch.nn.Module):
    """Its one weight is drawn towards each example."""

    def __init__(self):
        super().__init__()
        self.guess = torch.nn.Parameter(torch.zeros(()))

    def forward(self, values):
        return (values - self.guess).square().mean()


def settled(run, held, rounds):
    """Nineteen examples are 1, and the last, which is held out, is `held`."""
    model, values = Memoriser(), torch.tensor([1.0] * 19 + [held])
    settle(model, lambda at: (values[at],), 20, run, "guess", steps=10, batch=19, rate=0.02, rounds=rounds)
    return model.guess.item()


def test_training_goes_on_while_validation_improves_and_keeps_the_best(caplog):
    caplog.set_level("INFO")
    assert settled(Run(), 0.3, 20) == pytest.approx(0.3, abs=0.06)
    assert "stopped improving" in caplog.text
    assert 0.1 < settled(Run(), 1.0, 2) < 0.3 < settled(Run(), 1.0, 5)
    assert "reached its limit at round 5" in caplog.text


def test_settling_goes_on_from_the_round_that_was_stopped(tmp_path):
    stages = []

    def stop(stage, share):
        if stage.endswith("round-3"):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        settled(Run(tmp_path, progress=stop), 0.3, 20)
    assert settled(Run(tmp_path, progress=lambda stage, share: stages.append(stage)), 0.3, 20) == settled(
        Run(), 0.3, 20
    )
    assert stages[0].endswith("round-3")
