"""A project with kernels for two torches, and machines that build it, each with an empty cache."""

import itertools
import json
import shutil

from support import CACHE, ROOT, Project

from bench.servers import empty_cache
from bench.small_torch import PADDING, make_index

TOOLS = ROOT / ".dev/test-tools"
MAKEFILE = """
objects = $(addsuffix .o, $(basename $(wildcard csrc/*.cu csrc/*.c)))
libdemo.so: $(objects)
\t$(CC) -shared -s -Wl,-z,defs $^ -L$(CUDA_HOME)/lib64 -lcudart_static -lstdc++ -lrt -lpthread -ldl -o $@
%.o: %.cu
\tnvcc $(RELCTL_GENCODE) $(FLAGS) -Xcompiler=-fPIC -I$(PYTHONPATH)/torch/include -MD -c $< -o $@
%.o: %.c
\t$(CC) -fPIC -c $< -o $@
"""


def kernel(name):
    return f"""#include <c10/twice.h>
        __global__ void fill_{name}(float* out) {{ *out = twice(*out); }}
        extern "C" void launch_{name}(float* out) {{ fill_{name}<<<1, 1>>>(out); }}
        {PADDING.replace("padding", "padding_" + name)}
    """


def kernel_stages(result):
    ran = result.json["time"]["ran"]
    return [(each["file"], each["stage"]) for each in ran if each["stage"].startswith(("compute_", "sm_"))]


class SpreadProject(Project):
    def __init__(self, root, files=2, torches=("2.11", "2.14"), **keys):
        super().__init__(root)
        twice = "__device__ inline float twice(float x) { return x * 2; }\n"
        headers = {"2.11": {"c10/twice.h": twice}, "2.14": {"c10/twice.h": "struct Added {};\n\n" + twice}}
        self.index = make_index(root.parent / "index", "13.0", headers)
        self.torches, self.numbers = list(torches), itertools.count()
        self.write({f"csrc/k{number}.cu": kernel(str(number)) for number in range(files)})
        (root / "Makefile").write_text(MAKEFILE)
        self.configure(**keys)

    def configure(self, **keys):
        core = {
            "command": "make -j$MAX_JOBS",
            "outputs": ["libdemo.so"],
            "dest": "demo",
            "archs": "8.0;9.0+PTX",
            "torch_index": self.index,
            "env": {"FLAGS": "-lineinfo"},
            **keys,
        }
        cells = {"python": "3.12", "torch": self.torches, "cuda": "13.0"}
        self.write(
            {"release.yaml": json.dumps({"version": 1, "index": "other", "matrix": cells, "defaults": core})}
        )

    def on_new_machine(self, *flags, env=None, **options):
        self.cache = empty_cache(self.root.parent / f"cache-{next(self.numbers)}", CACHE)
        shutil.rmtree(self.root / ".relctl", ignore_errors=True)
        variables = {"RELCTL_CACHE_DIR": self.cache, **(env or {})}
        return self.build("--core=*", "--format=json", *flags, env=variables, **options)

    def libraries(self):
        return {path.parent.name: path.read_bytes() for path in self.root.glob(".relctl/cores/*/libdemo.so")}
