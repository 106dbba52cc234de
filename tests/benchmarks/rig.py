"""SLAF and the stack."""

import numpy as np
import scipy.signal

from rockdash.rig import features, spectra
from rockdash.settings import Settings
from tests.benchmarks import inputs
from tests.benchmarks.measure import run, seconds, show


def slaf(work):
    rate, length = 2000, 24_000  # one revolution at 5 rev/min
    axes = np.random.default_rng(0).normal(size=(3, 30 * 60 * rate))
    stored = axes.astype(np.float32)  # as a project holds them
    starts, knots = np.arange(0, axes.shape[1] - length + 1, length // 2), features.knots_for(Settings())
    taper, bank = scipy.signal.windows.hann(rate + 2)[1:-1], spectra.filter_bank(knots, np.arange(rate // 2 + 1.0))

    def plain():
        def power(window):
            return scipy.signal.spectrogram(window, rate, taper, noverlap=rate // 2, detrend=False)[2].mean(axis=1)

        return [
            [bank @ power(axis[start : start + length]) / (knots[2:] - knots[:-2]) for start in starts] for axis in axes
        ]

    def ours():
        return [spectra.slaf(*spectra.window_spectra(axis, rate, starts, length, knots[-1]), knots) for axis in stored]

    np.testing.assert_allclose(ours(), plain(), rtol=1e-4)
    show("SLAF of 30 min, three axes, 2 kHz", seconds(ours, 9), seconds(plain, 5), "scipy.signal.spectrogram")


def stack(work):
    project = inputs.rig(work)
    (work / "samples.csv").write_bytes(run("rockdash", "samples", project.path))
    plain, copy = seconds(lambda: run("tests.benchmarks.peers.plain_stack", work / "samples.csv"), 1), work / "copy"
    for validation, title in (("paper", "one 80/20 split, as the peer"), ("blocks", "five folds of whole tests")):
        ours = seconds(
            lambda v=validation: run("rockdash", "train", copy, "--validation", v),
            before=lambda: inputs.copy_of(project, work),
        )
        show(f"Comb-1 on {len(project.extract())} windows, {title}", ours, plain, "plain_stack.py")
    show(
        "Another meta-model, command line",
        seconds(lambda: run("rockdash", "train", copy, "--meta", "lr")),
        ours,
        "the first training",
    )
    fresh = inputs.copy_of(project, work)
    first = seconds(fresh.train, 1)
    show("Another meta-model, Python", seconds(lambda: fresh.train(meta="lr")), first, "the first training")


def stack_accuracy(work):
    """Both stacks on the same held-out tests: a third of them, two of each class, in each of five simulated rigs."""
    from rockdash.families.stack import STACKING
    from tests.benchmarks.peers.plain_stack import VIEWS, make_stack

    scores = []
    for seed in range(1, 6):
        project = inputs.rig(work, seed)
        plan, table = project.plan(), project.samples()
        data, groups = plan.training, project.extract().groups
        held, columns = groups % 3 == seed % 3, table.filter(regex=VIEWS["all"][0])
        ours = STACKING.estimator(plan.recipe, plan.scheme, rig=True).fit(
            data.inputs[~held], data.classes[~held], groups[~held]
        )
        plain = make_stack().fit(columns[~held], table["class"][~held])
        scores.append(
            [ours.score(data.inputs[held], data.classes[held]), plain.score(columns[held], table["class"][held])]
        )
        print(
            f"Rig {seed}, whole tests held out: accuracy {scores[-1][0]:.3f} | plain_stack.py {scores[-1][1]:.3f}",
            flush=True,
        )
    print("Mean accuracy: {:.3f} | plain_stack.py {:.3f}".format(*np.mean(scores, axis=0)))
