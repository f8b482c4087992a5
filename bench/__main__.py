"""Usage: ./dev bench [NAME]..."""

import os
import sys

from bench import (
    archives,
    compiling,
    flash_attention,
    growth,
    limits,
    machines,
    own_builds,
    popular,
    public_projects,
    published,
    release,
    scale,
    site,
    trial,
)

BENCHMARKS = {
    "check": archives.check,
    "repair": archives.repair,
    "pack": archives.pack,
    "release": release.main,
    "pythons": own_builds.pythons,
    "cell": own_builds.one_cell,
    "unchanged": own_builds.unchanged,
    "overhead": compiling.overhead,
    "differential": compiling.differential,
    "faults": compiling.faults,
    "trial": trial.cost,
    "growth": growth.main,
    "limits": limits.main,
    "index": site.main,
    "published": published.main,
    "popular": popular.main,
    "systems": popular.of_every_system,
    "verify": trial.popular,
    "scale": scale.main,
    "mutations": compiling.mutations,
    "causal": public_projects.cells,
    "causal-merged": public_projects.merged,
    "causal-plain": public_projects.plain,
    "causal-sccache": public_projects.sccache,
    "machines": machines.workload,
    "server": machines.overhead,
    "causal-machines": machines.causal,
    "flash": flash_attention.main,
    "large": archives.large_core,
}
# The last thirteen take gigabytes of downloads and of disk, so they run only by name.
names = sys.argv[1:] or list(BENCHMARKS)[:-13]
if not set(names) <= set(BENCHMARKS):
    sys.exit(f"{__doc__}\nThe names: {' '.join(BENCHMARKS)}")
os.environ["RELCTL_CACHE_SIZE"] = "none"  # What one benchmark has fetched, the next may need.
for name in names:
    print(f"\n## {name}\n", flush=True)
    BENCHMARKS[name]()
