"""Draws the learning curves of runs: python benchmarks/curves.py OUT.png RUN..."""

import sys
from pathlib import Path

import numpy as np
from matplotlib import pyplot
from matplotlib.ticker import PercentFormatter
from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

_OPPONENTS = ("scripted", "raider", "warden", "variants")


def main(picture: str, *runs: str) -> None:
    figure, rows = pyplot.subplots(
        1, len(runs), figsize=(3.6 * len(runs), 3.4), sharey=True, squeeze=False, layout="constrained"
    )
    for axes, run in zip(rows[0], map(Path, runs), strict=True):
        log = EventAccumulator(str(run / "tensorboard"), {"scalars": 0}).Reload()
        for opponent in _OPPONENTS:
            if (tag := f"win_rate/{opponent}") in log.Tags()["scalars"]:
                axes.plot(
                    *np.array([(point.step / 1e6, point.value) for point in log.Scalars(tag)]).T,
                    label=opponent,
                )
        axes.set(title=run.name, xlabel="Samples, in millions", ylim=(0.3, 1))
        axes.yaxis.set_major_formatter(PercentFormatter(1))
        axes.grid(alpha=0.3)
    rows[0, 0].set_ylabel("Finishes ahead of")
    rows[0, 0].legend(loc="lower right")
    figure.savefig(picture, dpi=100)


if __name__ == "__main__":
    main(*sys.argv[1:])
