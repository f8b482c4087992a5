"""Usage: ./dev bench [check] [repair] [pack] [release] [trial] [growth] [limits] [published] [popular] [verify] [scale]"""

import sys

from bench import archives, growth, limits, popular, published, release, scale, trial

BENCHMARKS = {
    "check": archives.check,
    "repair": archives.repair,
    "pack": archives.pack,
    "release": release.main,
    "trial": trial.cost,
    "growth": growth.main,
    "limits": limits.main,
    "published": published.main,
    "popular": popular.main,
    "verify": trial.popular,
    "scale": scale.main,
}
# The last four take gigabytes of downloads and of disk, so they run only by name.
names = sys.argv[1:] or list(BENCHMARKS)[:-4]
if not set(names) <= set(BENCHMARKS):
    sys.exit(__doc__)
for name in names:
    print(f"\n## {name}\n", flush=True)
    BENCHMARKS[name]()
