import pytest
import torch

from rondel.training import loop
from rondel.training.resume import resumed
from rondel.training.run import Run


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
