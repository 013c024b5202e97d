"""Plots how the density of a random soup changes under several rules.

    pip install matplotlib
    python examples/density.py density.png
"""

import argparse

import matplotlib.pyplot as plt

import lifeboard

RULES = {"Life": "B3/S23", "HighLife": "B36/S23", "Day & Night": "B3678/S34678", "tlife": "B3/S2-i34q"}


def densities(rule: str, side: int, generations: list[int]) -> list[float]:
    life = lifeboard.Simulation(lifeboard.Pattern.soup(side, seed=1, rule=rule))
    found = []
    for generation in generations:
        life.advance(generation - life.generation)
        found.append(life.population / side**2)
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("picture", help="the file to write")
    parser.add_argument("--side", type=int, default=2048, help="of the torus")
    parser.add_argument("--generations", type=int, default=10_000)
    arguments = parser.parse_args()

    # Evenly spaced on a logarithmic axis.
    generations = sorted({round(arguments.generations ** (step / 60)) for step in range(61)})
    figure, axes = plt.subplots(layout="constrained")
    for name, rule in RULES.items():
        found = densities(rule, arguments.side, generations)
        axes.loglog(generations, found, label=name)
        print(f"{name}: {found[-1]:.4f}")
    axes.set(xlabel="generation", ylabel="density", title=f"A 50% soup on a {arguments.side}² torus")
    axes.legend()
    figure.savefig(arguments.picture)


if __name__ == "__main__":
    main()
