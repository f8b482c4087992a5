# Libraries that CUDA wheels leave outside on purpose, as globs of their names.
date: 2026-12-25

# Part of the NVIDIA driver, and so tied to the user's kernel module. Never ship one.
driver: [libcuda.so*, libnvidia-*.so*, libnvcuvid.so*, libnvoptix.so*, libcudadebugger.so*]

# torch loads these before any extension.
torch: [libtorch*.so, libc10*.so, libcaffe2*.so, libshm.so]

# A compiler's own run-time libraries. A copy that nothing in the wheel needs is never loaded.
runtimes: [libgfortran*.so*, libquadmath*.so*, libgomp*.so*, libstdc++*.so*, libgcc_s*.so*, libatomic*.so*]

# Supplied by nvidia-* wheels or the system. `folders` are where those wheels put each, under
# site-packages/nvidia: one for each library up to CUDA 12, and mostly a shared one from CUDA 13.
toolkit:
  - {names: [libcudart.so*], folders: [cuda_runtime/lib, cu13/lib]}
  - {names: [libcublas.so*, libcublasLt.so*, libnvblas.so*], folders: [cublas/lib, cu13/lib]}
  - {names: [libcufft.so*, libcufftw.so*], folders: [cufft/lib, cu13/lib]}
  - {names: [libcurand.so*], folders: [curand/lib, cu13/lib]}
  - {names: [libcusolver.so*, libcusolverMg.so*], folders: [cusolver/lib, cu13/lib]}
  - {names: [libcusparse.so*], folders: [cusparse/lib, cu13/lib]}
  - {names: [libnvrtc.so*, libnvrtc-builtins*.so*], folders: [cuda_nvrtc/lib, cu13/lib]}
  - {names: [libnvJitLink.so*], folders: [nvjitlink/lib, cu13/lib]}
  - {names: [libnvfatbin.so*], folders: [nvfatbin/lib, cu13/lib]}
  - {names: [libcupti.so*, libnvperf_*.so*], folders: [cuda_cupti/lib, cu13/lib]}
  - {names: [libcufile.so*, libcufile_rdma.so*], folders: [cufile/lib, cu13/lib]}
  - {names: [libnvjpeg.so*], folders: [nvjpeg/lib, cu13/lib]}
  - {names: [libnpp*.so*], folders: [npp/lib, cu13/lib]}
  - {names: [libnvToolsExt.so*, libnvtx3interop.so*], folders: [nvtx/lib, cu13/lib]}
  - {names: [libnvvm.so*], folders: [cuda_nvcc/nvvm/lib64, cu13/lib]}
  - {names: [libcudnn*.so*], folders: [cudnn/lib]}
  - {names: [libnccl*.so*], folders: [nccl/lib]}
  - {names: [libcusparseLt.so*], folders: [cusparselt/lib]}
  - {names: [libnvshmem*.so*], folders: [nvshmem/lib]}
  - {names: [libcutensor*.so*, libcudss*.so*, libnvcomp*.so*, libnvinfer*.so*, libcudla.so*], folders: []}
