"""An ordinary torch extension, which knows nothing of relctl. See recipes/torch.yaml."""

from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

setup(
    name="wavelab-torch",
    version="1.0.0",
    packages=["wavelab_torch"],
    install_requires=["torch"],
    ext_modules=[CUDAExtension("wavelab_torch._C", ["binding.cu"], extra_link_args=["-s"])],
    cmdclass={"build_ext": BuildExtension},
)
