# A CUDAExtension project. Its own build makes a whole wheel, which relctl gates and retags.
version: 1
source: ../kernels

support:
  gpus: [A100, H100]

cores:
  cu13:
    cuda: "13.0"
    archs: 8.0;9.0+PTX
    python: "3.12"
    torch: ">=2.9"
    pip: [torch==2.11.0, setuptools]
    # torch's headers include theirs.
    packages: [libcublas-dev, libcusolver-dev, libcusparse-dev]
    command: python -m pip wheel --no-build-isolation --no-deps --wheel-dir dist ./torch
    inputs: [csrc, torch]
    outputs: [dist/*.whl]
    dest: wavelab_torch
    requires: [torch==2.11.*]

wheel:
  project: torch
  drop_requires: [torch]

verify:
  smoke: python -c "import wavelab_torch; wavelab_torch.selftest()"
