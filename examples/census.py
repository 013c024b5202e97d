"""Counts what many small soups leave behind, and plots the commonest objects.

    pip install matplotlib
    python examples/census.py census.png

To spread the seeds over a cluster, whose workers each need lifeboard:

    pip install "dask[distributed]"
    python examples/census.py census.png --dask local
    python examples/census.py census.png --dask tcp://SCHEDULER:8786
"""

import argparse
from collections import Counter

import matplotlib.pyplot as plt

import lifeboard

SOUP_SIDE = 16
GENERATIONS = 20_000
# A soup takes about a millisecond, which is too little to be worth a task of its own.
SEEDS_IN_BATCH = 100
OBJECTS_SHOWN = 15


def count_objects(seeds: range) -> Counter[str]:
    counts: Counter[str] = Counter()
    for seed in seeds:
        life = lifeboard.Simulation(lifeboard.Pattern.soup(SOUP_SIDE, seed=seed, edges="none"))
        life.advance(GENERATIONS)
        for entry in life.census().objects:
            counts[entry.name or entry.apgcode] += entry.count
    return counts


def count_on_cluster(batches: list[range], address: str) -> list[Counter[str]]:
    from dask.distributed import Client

    # Given no address, a client starts a cluster on this machine.
    client = Client(dashboard_address=None) if address == "local" else Client(address)
    with client:
        return list(client.gather(client.map(count_objects, batches)))


def plot(commonest: list[tuple[str, int]], soups: int, path: str) -> None:
    figure, axes = plt.subplots(layout="constrained")
    axes.barh([name for name, _ in commonest], [count / soups for _, count in commonest], log=True)
    axes.invert_yaxis()
    axes.set(xlabel="objects for each soup", title=f"The ash of {soups:,} soups of {SOUP_SIDE}×{SOUP_SIDE}")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("picture", help="the file to write")
    parser.add_argument("--soups", type=int, default=2000)
    parser.add_argument("--dask", metavar="ADDRESS", help="a Dask scheduler's, or `local`")
    arguments = parser.parse_args()

    seeds = range(1, arguments.soups + 1)
    batches = [seeds[start : start + SEEDS_IN_BATCH] for start in range(0, len(seeds), SEEDS_IN_BATCH)]
    if arguments.dask:
        parts = count_on_cluster(batches, arguments.dask)
    else:
        parts = [count_objects(batch) for batch in batches]

    commonest = sum(parts, Counter[str]()).most_common(OBJECTS_SHOWN)
    for name, count in commonest:
        print(f"{count:>9,}  {name}")
    plot(commonest, len(seeds), arguments.picture)


if __name__ == "__main__":
    main()
