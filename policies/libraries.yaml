# Libraries that CUDA wheels leave outside on purpose, as globs of their names.
date: 2026-12-25

# Part of the NVIDIA driver, and so tied to the user's kernel module. Never ship one.
driver: [libcuda.so*, libnvidia-*.so*, libnvcuvid.so*, libnvoptix.so*, libcudadebugger.so*]

# torch loads these before any extension.
torch: [libtorch.so, libtorch_cpu.so, libtorch_cuda*.so, libtorch_hip.so, libtorch_xpu*.so, libtorch_python.so,
        libtorch_global_deps.so, libtorch_nvshmem.so, libc10*.so, libcaffe2*.so, libshm.so]

# Supplied by ROCm, from the system or from AMD's wheels.
rocm: [libamdhip64.so*, libamd_comgr.so*, libamd_smi.so*, libhsa-runtime64.so*, libhiprtc*.so*, libhipblas*.so*, libhipfft*.so*,
       libhipfile.so*, libhiprand.so*, libhipsolver.so*, libhipsparse*.so*, libhiptensor.so*, librocblas.so*, librocfft.so*, librocrand.so*,
       librocsolver.so*, librocsparse.so*, librocalution*.so*, librocdecode.so*, librocjpeg.so*, librocshmem.so*, librocm-core.so*,
       librocm_smi64.so*, librocprofiler*.so*, libroctracer64.so*, libroctx64.so*, librccl.so*, libMIOpen.so*, libmigraphx*.so*]

# What the C++ symbols of torch's libraries start with.
torch_namespaces: [at, at_cuda_detail, ao, c10, c10d, caffe2, cuda, cutlass*, dnnl, fbgemm, FLAGS_*, fmt, gloo, google,
                   ideep, libkineto, magma*, mslk, nlohmann, onnx*, Packed*, pybind11, pytorch_*, qnnpack, sdp, ska,
                   tensorpipe, TH*, thrust, torch*, __half*, __nv_bfloat*]

# Headers that come with the compiler, Python, the toolkit or a framework, beyond those of `parts`. A shipped source may
# include them in quotes, and not ship them.
provided_headers: [assert.h, complex.h, ctype.h, dlfcn.h, errno.h, float.h, immintrin.h, inttypes.h, limits.h, math.h, omp.h,
                   pthread.h, std*.h, string.h, sys/*, time.h, unistd.h, Python.h, structmember.h, pythread.h, datetime.h,
                   builtin_types.h, channel_descriptor.h, cooperative_groups*, crt/*, cub/*, cuComplex.h, cuda*, cutensor*,
                   device_*.h, driver_*.h, host_defines.h, library_types.h, math_constants.h, math_functions.h, mma.h, nv*,
                   sm_*.h, texture_*.h, thrust/*, vector_*.h, hip/*, roc*, mpi.h, ATen/*, c10/*, torch/*, numpy/*,
                   pybind11/*, nanobind/*, xla/*, cute/*, cutlass/*]

# Libraries that open others by name, which no dynamic table shows.
companions:
  - {of: libnvrtc.so*, opens: [libnvrtc-builtins.so.*]}
  - {of: libcudnn.so.9*, opens: [libcudnn_*.so.9]}

# What the symbols start with, in those libraries of a level that give theirs no version.
symbols:
  libGL.so.1: [gl*]
  libICE.so.6: [Ice*, _Ice*]
  libSM.so.6: [Sm*]
  libX11.so.6: [X*, _X*]
  libXext.so.6: [X*, DPMS*]
  libXrender.so.1: [XRender*]
  libanl.so.1: [gai_*, getaddrinfo_a]
  libatomic.so.1: [__atomic_*, atomic_*]
  libexpat.so.1: [XML_*]
  libgcc_s.so.1: [_Unwind_*, "__*[sdtx][ifc][0-9]", "__fix*", "__float*", __*register_frame*, __gcc_*, __emutls_*, __cpu_*]
  libglib-2.0.so.0: [g_*, glib_*]
  libgobject-2.0.so.0: [g_*, glib_*]
  libgthread-2.0.so.0: [g_*, glib_*]
  libmvec.so.1: [_ZGV*]
  libnsl.so.1: [yp*, nis_*, xdr_*]
  libresolv.so.2: [res_*, __res_*, ns_*, dn_*, __dn_*, __b64_*, inet_net*]
  libstdc++.so.6: [__cxa_*, __gxx_*, __dynamic_cast, __once_proxy, _Unwind_*]
  libz.so.1: [adler32*, compress*, crc32*, deflate*, get_crc_table, gz*, inflate*, uncompress*, zError, zlib*]

# NVIDIA keeps nvidia-NAME-cu13 for these on PyPI only to say that they have moved. They do not install.
retired: [cublas, cuda-cccl, cuda-crt, cuda-cupti, cuda-cuxxfilt, cuda-nvcc, cuda-nvrtc, cuda-opencl, cuda-profiler-api,
          cuda-runtime, cuda-sanitizer-api, cufft, cufile, curand, cusolver, cusparse, npp, nvfatbin, nvjitlink, nvjpeg,
          nvml-dev, nvptxcompiler, nvtx, nvvm]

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
  - {names: [libcutensor*.so*, libcudss*.so*, libnvcomp*.so*, libnvinfer*.so*, libnvonnxparser.so*, libcudla.so*], folders: []}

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
