"""Counts what many small soups leave behind, and plots the commonest objects.

    pip install matplotlib
    python examples/census.py census.png

To spread the soups over a cluster, whose workers each need lifeboard:

    pip install "dask[distributed]"
    python examples/census.py census.png --dask local
    python examples/census.py census.png --dask tcp://SCHEDULER:8786
"""

import argparse
from functools import partial

import matplotlib.pyplot as plt

import lifeboard

ROOT = "k_example"
# Many tasks even out the load, and a worker that dies costs only one.
TASKS = 50
OBJECTS_SHOWN = 15


def search_on_cluster(soups: int, address: str) -> lifeboard.Findings:
    from dask.distributed import Client

    ranges = [range(soups * task // TASKS, soups * (task + 1) // TASKS) for task in range(TASKS)]
    # Given no address, a client starts a cluster on this machine. One search uses all of a worker's cores.
    client = Client(dashboard_address=None, threads_per_worker=1) if address == "local" else Client(address)
    with client:
        first, *rest = client.gather(client.map(partial(lifeboard.search, ROOT), ranges))
    total: lifeboard.Findings = sum(rest, first)
    return total


def plot(commonest: list[tuple[str, int]], soups: int, path: str) -> None:
    figure, axes = plt.subplots(layout="constrained")
    axes.barh([name for name, _ in commonest], [count / soups for _, count in commonest], log=True)
    axes.invert_yaxis()
    axes.set(xlabel="objects for each soup", title=f"The ash of {soups:,} soups of 16×16")
    figure.savefig(path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("picture", help="the file to write")
    parser.add_argument("--soups", type=int, default=100_000)
    parser.add_argument("--dask", metavar="ADDRESS", help="a Dask scheduler's, or `local`")
    arguments = parser.parse_args()

    soups = arguments.soups
    findings = search_on_cluster(soups, arguments.dask) if arguments.dask else lifeboard.search(ROOT, soups)
    commonest = [(find.name or find.apgcode, find.count) for find in findings.objects[:OBJECTS_SHOWN]]
    for name, count in commonest:
        print(f"{count:>9,}  {name}")
    plot(commonest, soups, arguments.picture)


if __name__ == "__main__":
    main()
