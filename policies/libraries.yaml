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

# The parts of the toolkit that the built-in builder gets on demand, with their packages on conda-forge. A
# project uses one if it includes a header that `headers` matches, or links a library that `links` does.
parts:
  - {name: cublas, package: libcublas-dev, headers: [cublas*.h, cusolver*.h, ATen/cuda/*], links: [cublas, cublasLt]}
  - {name: cublas_static, package: libcublas-static, links: [cublas*_static]}
  - {name: cudnn, package: libcudnn-dev, headers: [cudnn*.h, ATen/cudnn/*], links: [cudnn]}
  - {name: cufft, package: libcufft-dev, headers: [cufft*.h], links: [cufft, cufftw]}
  - {name: cufft_static, package: libcufft-static, links: [cufft*_static*]}
  - {name: cufile, package: libcufile-dev, headers: [cufile.h], links: [cufile, cuFile]}
  - {name: cupti, package: cuda-cupti-dev, headers: [cupti*.h], links: [cupti]}
  - {name: curand, package: libcurand-dev, headers: [curand*.h], links: [curand]}
  - {name: curand_static, package: libcurand-static, links: [curand_static]}
  - {name: cusolver, package: libcusolver-dev, headers: [cusolver*.h, ATen/cuda/*], links: [cusolver]}
  - {name: cusolver_static, package: libcusolver-static, links: [cusolver_static]}
  - {name: cusparse, package: libcusparse-dev, headers: [cusparse*.h, cusolver*.h, ATen/cuda/*], links: [cusparse]}
  - {name: cusparse_static, package: libcusparse-static, links: [cusparse_static]}
  - {name: nccl, package: nccl, headers: [nccl.h], links: [nccl]}
  - {name: npp, package: libnpp-dev, headers: [npp*.h], links: [nppc, nppi*, npps]}
  - {name: nvfatbin, package: libnvfatbin-dev, headers: [nvFatbin.h], links: [nvfatbin]}
  - {name: nvjitlink, package: libnvjitlink-dev, headers: [nvJitLink.h], links: [nvJitLink]}
  - {name: nvjpeg, package: libnvjpeg-dev, headers: [nvjpeg.h], links: [nvjpeg]}
  - {name: nvml, package: cuda-nvml-dev, headers: [nvml.h], links: [nvml, nvidia-ml]}
  - {name: nvrtc, package: cuda-nvrtc-dev, headers: [nvrtc.h], links: [nvrtc]}
  - {name: nvrtc_static, package: cuda-nvrtc-static, links: [nvrtc_static]}
  - {name: nvtx, package: cuda-nvtx-dev, headers: [nvToolsExt*.h, nvtx3/*], links: [nvtx3, nvToolsExt]}
  - {name: profiler, package: cuda-profiler-api, headers: [cuda_profiler_api.h, cudaProfiler.h]}
