# NVIDIA's wheels for x86_64, as scripts/nvidia_wheels.py read them. `adds` lists each C symbol under the
# release from which every later one has it, unless that is the first. `driver` lists the driver's functions
# under the CUDA release whose cuda.h first has them, from 11.8 on.
date: 2026-12-25
wheels:
  - name: nvidia-cuda-runtime-cu12
    cuda: 12
    folder: nvidia/cuda_runtime/lib
    libraries: [libcudart.so.12]
    releases: 12.0.107 12.0.146 12.1.55 12.1.105 12.2.53 12.2.128 12.2.140 12.3.52 12.3.101 12.4.99 12.4.127 12.5.39 12.5.82 12.6.37 12.6.68 12.6.77 12.8.57 12.8.90 12.9.37 12.9.79
    adds:
      "12.2.53":
        cudaGraphAddNode cudaGraphExecNodeSetParams cudaGraphNodeSetParams cudaMemAdvise_v2 cudaMemPrefetchAsync_v2
        cudaMemPrefetchAsync_v2_ptsz
      "12.3.52":
        cudaFuncGetName cudaGraphAddDependencies_v2 cudaGraphAddNode_v2 cudaGraphConditionalHandleCreate
        cudaGraphGetEdges_v2 cudaGraphNodeGetDependencies_v2 cudaGraphNodeGetDependentNodes_v2
        cudaGraphRemoveDependencies_v2 cudaStreamBeginCaptureToGraph cudaStreamBeginCaptureToGraph_ptsz
        cudaStreamGetCaptureInfo_v3 cudaStreamGetCaptureInfo_v3_ptsz cudaStreamUpdateCaptureDependencies_v2
        cudaStreamUpdateCaptureDependencies_v2_ptsz
      "12.4.99":
        cudaDeviceRegisterAsyncNotification cudaDeviceUnregisterAsyncNotification cudaFuncGetParamInfo
      "12.5.39":
        cudaGetDriverEntryPointByVersion cudaGetDriverEntryPointByVersion_ptsz
      "12.8.57":
        cudaEventElapsedTime_v2 cudaKernelSetAttributeForDevice cudaLibraryEnumerateKernels cudaLibraryGetGlobal
        cudaLibraryGetKernel cudaLibraryGetKernelCount cudaLibraryGetManaged cudaLibraryGetUnifiedFunction
        cudaLibraryLoadData cudaLibraryLoadFromFile cudaLibraryUnload cudaMemcpy3DBatchAsync cudaMemcpy3DBatchAsync_ptsz
        cudaMemcpyBatchAsync cudaMemcpyBatchAsync_ptsz cudaStreamGetDevice cudaStreamGetDevice_ptsz
  - name: nvidia-cublas-cu12
    cuda: 12
    folder: nvidia/cublas/lib
    libraries: [libcublas.so.12, libcublasLt.so.12, libnvblas.so.12]
    releases: 12.0.1.189 12.0.2.224 12.1.0.26 12.1.3.1 12.2.1.16 12.2.4.5 12.2.5.6 12.3.2.9 12.3.4.1 12.4.2.65 12.4.5.8 12.5.2.13 12.5.3.2 12.6.0.22 12.6.1.4 12.6.3.3 12.6.4.1 12.8.3.14 12.8.4.1 12.8.5.5 12.9.0.13 12.9.1.4 12.9.2.10 12.9.3.13
    adds:
      "12.4.2.65":
        cublasDgemmGroupedBatched cublasDgemmGroupedBatched_64 cublasSgemmGroupedBatched cublasSgemmGroupedBatched_64
      "12.5.2.13":
        cublasGemmGroupedBatchedEx cublasGemmGroupedBatchedEx_64
      "12.9.0.13":
        cublasGetEmulationStrategy cublasGetEnvironmentMode cublasLtGetEnvironmentMode cublasLtSetEnvironmentMode
        cublasSetEmulationStrategy cublasSetEnvironmentMode
      "12.9.1.4":
        cublasLtClearNvjetCache
  - name: nvidia-cufft-cu12
    cuda: 12
    folder: nvidia/cufft/lib
    libraries: [libcufft.so.11, libcufftw.so.11]
    releases: 11.0.0.21 11.0.1.95 11.0.2.4 11.0.2.54 11.0.8.15 11.0.8.91 11.0.8.103 11.0.11.19 11.0.12.1 11.2.0.44 11.2.1.3 11.2.3.18 11.2.3.61 11.2.6.28 11.2.6.59 11.3.0.4 11.3.3.41 11.3.3.83 11.4.0.6 11.4.1.4
    adds:
      "11.2.0.44":
        cufftGetPlanPropertyInt64 cufftResetPlanProperty cufftSetPlanPropertyInt64
      "11.3.0.4":
        __cufftXtSetJITCallback_12_7 cufftXtSetJITCallback
  - name: nvidia-curand-cu12
    cuda: 12
    folder: nvidia/curand/lib
    libraries: [libcurand.so.10]
    releases: 10.3.1.50 10.3.1.124 10.3.2.56 10.3.2.106 10.3.3.53 10.3.3.129 10.3.3.141 10.3.4.52 10.3.4.101 10.3.4.107 10.3.5.119 10.3.5.147 10.3.6.39 10.3.6.82 10.3.7.37 10.3.7.68 10.3.7.77 10.3.9.55 10.3.9.90 10.3.10.19
    adds:
  - name: nvidia-cusolver-cu12
    cuda: 12
    folder: nvidia/cusolver/lib
    libraries: [libcusolver.so.11, libcusolverMg.so.11]
    releases: 11.4.2.57 11.4.3.1 11.4.4.55 11.4.5.107 11.5.0.53 11.5.1.129 11.5.2.141 11.5.3.52 11.5.4.101 11.6.0.99 11.6.1.9 11.6.2.40 11.6.3.83 11.6.4.38 11.6.4.69 11.7.1.2 11.7.2.55 11.7.3.90 11.7.4.40 11.7.5.82
    adds:
      "11.5.0.53":
        cusolverDnGetDeterministicMode cusolverDnSetDeterministicMode
      "11.6.0.99":
        cusolverDnXlansy cusolverDnXlansy_bufferSize cusolverDnXlarft cusolverDnXlarft_bufferSize
      "11.7.1.2":
        cusolverDnXgeev cusolverDnXgeev_bufferSize cusolverDnXsyevBatched cusolverDnXsyevBatched_bufferSize
  - name: nvidia-cusparse-cu12
    cuda: 12
    folder: nvidia/cusparse/lib
    libraries: [libcusparse.so.12]
    releases: 12.0.0.76 12.0.1.140 12.0.2.55 12.1.0.106 12.1.1.53 12.1.2.129 12.1.2.141 12.1.3.153 12.2.0.103 12.3.0.142 12.3.1.170 12.4.1.24 12.5.1.3 12.5.2.23 12.5.3.3 12.5.4.2 12.5.7.53 12.5.8.93 12.5.9.5 12.5.10.65
    adds:
      "12.1.0.106":
        cusparseBsrSetStridedBatch cusparseCreateBsr cusparseCreateConstBsr cusparseCreateConstSlicedEll
        cusparseCreateSlicedEll cusparseSpSV_updateMatrix
      "12.3.0.142":
        cusparseSpMV_preprocess cusparseSpSM_updateMatrix
  - name: nvidia-cuda-nvrtc-cu12
    cuda: 12
    folder: nvidia/cuda_nvrtc/lib
    libraries: [libnvrtc.so.12]
    releases: 12.0.76 12.0.140 12.1.55 12.1.105 12.2.91 12.2.128 12.2.140 12.3.52 12.3.103 12.3.107 12.4.99 12.4.127 12.5.40 12.5.82 12.6.20 12.6.68 12.6.77 12.6.85 12.8.61 12.8.93 12.9.41 12.9.86
    adds:
      "12.8.61":
        nvrtcGetPCHCreateStatus nvrtcGetPCHHeapSize nvrtcGetPCHHeapSizeRequired nvrtcSetFlowCallback nvrtcSetPCHHeapSize
      "12.9.41":
        __nvrtc_builtins__12_9_getArchBuiltins __nvrtc_builtins__12_9_getBuiltinHeader
  - name: nvidia-nvjitlink-cu12
    cuda: 12
    folder: nvidia/nvjitlink/lib
    libraries: [libnvJitLink.so.12]
    releases: 12.0.76 12.0.140 12.1.55 12.1.105 12.2.91 12.2.128 12.2.140 12.3.52 12.3.101 12.4.99 12.4.127 12.5.40 12.5.82 12.6.20 12.6.68 12.6.77 12.6.85 12.8.61 12.8.93 12.9.41 12.9.86
    adds:
      "12.1.55":
        __nvJitLinkAddData_12_1 __nvJitLinkAddFile_12_1 __nvJitLinkComplete_12_1 __nvJitLinkCreate_12_1
        __nvJitLinkDestroy_12_1 __nvJitLinkGetErrorLogSize_12_1 __nvJitLinkGetErrorLog_12_1
        __nvJitLinkGetInfoLogSize_12_1 __nvJitLinkGetInfoLog_12_1 __nvJitLinkGetLinkedCubinSize_12_1
        __nvJitLinkGetLinkedCubin_12_1 __nvJitLinkGetLinkedPtxSize_12_1 __nvJitLinkGetLinkedPtx_12_1
      "12.2.91":
        __nvJitLinkAddData_12_2 __nvJitLinkAddFile_12_2 __nvJitLinkComplete_12_2 __nvJitLinkCreate_12_2
        __nvJitLinkDestroy_12_2 __nvJitLinkGetErrorLogSize_12_2 __nvJitLinkGetErrorLog_12_2
        __nvJitLinkGetInfoLogSize_12_2 __nvJitLinkGetInfoLog_12_2 __nvJitLinkGetLinkedCubinSize_12_2
        __nvJitLinkGetLinkedCubin_12_2 __nvJitLinkGetLinkedPtxSize_12_2 __nvJitLinkGetLinkedPtx_12_2
      "12.3.52":
        __nvJitLinkAddData_12_3 __nvJitLinkAddFile_12_3 __nvJitLinkComplete_12_3 __nvJitLinkCreate_12_3
        __nvJitLinkDestroy_12_3 __nvJitLinkGetErrorLogSize_12_3 __nvJitLinkGetErrorLog_12_3
        __nvJitLinkGetInfoLogSize_12_3 __nvJitLinkGetInfoLog_12_3 __nvJitLinkGetLinkedCubinSize_12_3
        __nvJitLinkGetLinkedCubin_12_3 __nvJitLinkGetLinkedPtxSize_12_3 __nvJitLinkGetLinkedPtx_12_3 nvJitLinkAddData
        nvJitLinkAddFile nvJitLinkComplete nvJitLinkCreate nvJitLinkDestroy nvJitLinkGetErrorLog
        nvJitLinkGetErrorLogSize nvJitLinkGetInfoLog nvJitLinkGetInfoLogSize nvJitLinkGetLinkedCubin
        nvJitLinkGetLinkedCubinSize nvJitLinkGetLinkedPtx nvJitLinkGetLinkedPtxSize nvJitLinkVersion
      "12.4.99":
        __nvJitLinkAPI __nvJitLinkAddData_12_4 __nvJitLinkAddFile_12_4 __nvJitLinkComplete_12_4 __nvJitLinkCreate_12_4
        __nvJitLinkDestroy_12_4 __nvJitLinkGetErrorLogSize_12_4 __nvJitLinkGetErrorLog_12_4
        __nvJitLinkGetInfoLogSize_12_4 __nvJitLinkGetInfoLog_12_4 __nvJitLinkGetLinkedCubinSize_12_4
        __nvJitLinkGetLinkedCubin_12_4 __nvJitLinkGetLinkedPtxSize_12_4 __nvJitLinkGetLinkedPtx_12_4
      "12.5.40":
        __nvJitLinkAddData_12_5 __nvJitLinkAddFile_12_5 __nvJitLinkComplete_12_5 __nvJitLinkCreate_12_5
        __nvJitLinkDestroy_12_5 __nvJitLinkGetErrorLogSize_12_5 __nvJitLinkGetErrorLog_12_5
        __nvJitLinkGetInfoLogSize_12_5 __nvJitLinkGetInfoLog_12_5 __nvJitLinkGetLinkedCubinSize_12_5
        __nvJitLinkGetLinkedCubin_12_5 __nvJitLinkGetLinkedPtxSize_12_5 __nvJitLinkGetLinkedPtx_12_5
      "12.6.20":
        __nvJitLinkAddData_12_6 __nvJitLinkAddFile_12_6 __nvJitLinkComplete_12_6 __nvJitLinkCreate_12_6
        __nvJitLinkDestroy_12_6 __nvJitLinkGetErrorLogSize_12_6 __nvJitLinkGetErrorLog_12_6
        __nvJitLinkGetInfoLogSize_12_6 __nvJitLinkGetInfoLog_12_6 __nvJitLinkGetLinkedCubinSize_12_6
        __nvJitLinkGetLinkedCubin_12_6 __nvJitLinkGetLinkedPtxSize_12_6 __nvJitLinkGetLinkedPtx_12_6
      "12.8.61":
        __nvJitLinkAddData_12_7 __nvJitLinkAddData_12_8 __nvJitLinkAddFile_12_7 __nvJitLinkAddFile_12_8
        __nvJitLinkComplete_12_7 __nvJitLinkComplete_12_8 __nvJitLinkCreate_12_7 __nvJitLinkCreate_12_8
        __nvJitLinkDestroy_12_7 __nvJitLinkDestroy_12_8 __nvJitLinkGetErrorLogSize_12_7 __nvJitLinkGetErrorLogSize_12_8
        __nvJitLinkGetErrorLog_12_7 __nvJitLinkGetErrorLog_12_8 __nvJitLinkGetInfoLogSize_12_7
        __nvJitLinkGetInfoLogSize_12_8 __nvJitLinkGetInfoLog_12_7 __nvJitLinkGetInfoLog_12_8
        __nvJitLinkGetLinkedCubinSize_12_7 __nvJitLinkGetLinkedCubinSize_12_8 __nvJitLinkGetLinkedCubin_12_7
        __nvJitLinkGetLinkedCubin_12_8 __nvJitLinkGetLinkedPtxSize_12_7 __nvJitLinkGetLinkedPtxSize_12_8
        __nvJitLinkGetLinkedPtx_12_7 __nvJitLinkGetLinkedPtx_12_8
      "12.9.41":
        __nvJitLinkAddData_12_9 __nvJitLinkAddFile_12_9 __nvJitLinkComplete_12_9 __nvJitLinkCreate_12_9
        __nvJitLinkDestroy_12_9 __nvJitLinkGetErrorLogSize_12_9 __nvJitLinkGetErrorLog_12_9
        __nvJitLinkGetInfoLogSize_12_9 __nvJitLinkGetInfoLog_12_9 __nvJitLinkGetLinkedCubinSize_12_9
        __nvJitLinkGetLinkedCubin_12_9 __nvJitLinkGetLinkedPtxSize_12_9 __nvJitLinkGetLinkedPtx_12_9
  - name: nvidia-nvfatbin-cu12
    cuda: 12
    folder: nvidia/nvfatbin/lib
    libraries: [libnvfatbin.so.12]
    releases: 12.4.99 12.4.127 12.5.39 12.5.82 12.6.20 12.6.68 12.6.77 12.8.55 12.8.90 12.9.19 12.9.82
    adds:
      "12.5.39":
        nvFatbinAddIndex nvFatbinAddReloc
  - name: nvidia-cuda-cupti-cu12
    cuda: 12
    folder: nvidia/cuda_cupti/lib
    libraries: [libcupti.so.12]
    releases: 12.0.90 12.0.146 12.1.62 12.1.105 12.2.60 12.2.131 12.2.142 12.3.52 12.3.101 12.4.99 12.4.127 12.5.39 12.5.82 12.6.37 12.6.68 12.6.80 12.8.57 12.8.90 12.9.19 12.9.79
    adds:
      "12.1.62":
        cuptiGetGlobalCallbackState
      "12.2.60":
        cuptiGetErrorMessage cuptiSassMetricsDisable cuptiSassMetricsEnable cuptiSassMetricsFlushData
        cuptiSassMetricsGetDataProperties cuptiSassMetricsGetMetrics cuptiSassMetricsGetNumOfMetrics
        cuptiSassMetricsGetProperties cuptiSassMetricsSetConfig cuptiSassMetricsUnsetConfig
      "12.3.52":
        cuptiActivityEnableDeviceGraph cuptiGetGraphExecId
      "12.5.39":
        cuptiActivityEnableDriverApi cuptiActivityEnableRuntimeApi cuptiEnableCigMode
      "12.6.37":
        cuptiActivityEnableAllocationSource cuptiPmSamplingCounterDataGetSampleInfo
        cuptiPmSamplingCounterDataImageInitialize cuptiPmSamplingDecodeData cuptiPmSamplingDisable cuptiPmSamplingEnable
        cuptiPmSamplingGetCounterAvailability cuptiPmSamplingGetCounterDataInfo cuptiPmSamplingGetCounterDataSize
        cuptiPmSamplingSetConfig cuptiPmSamplingStart cuptiPmSamplingStop cuptiProfilerHostConfigAddMetrics
        cuptiProfilerHostDeinitialize cuptiProfilerHostEvaluateToGpuValues cuptiProfilerHostGetBaseMetrics
        cuptiProfilerHostGetConfigImage cuptiProfilerHostGetConfigImageSize
        cuptiProfilerHostGetMaxNumHardwareMetricsPerPass cuptiProfilerHostGetMetricProperties
        cuptiProfilerHostGetNumOfPasses cuptiProfilerHostGetRangeName cuptiProfilerHostGetSubMetrics
        cuptiProfilerHostGetSupportedChips cuptiProfilerHostInitialize cuptiProfilerIsPassCollected
      "12.6.80":
        cuptiRangeProfilerCounterDataGetRangeInfo cuptiRangeProfilerCounterDataImageInitialize
        cuptiRangeProfilerDecodeData cuptiRangeProfilerDisable cuptiRangeProfilerEnable
        cuptiRangeProfilerGetCounterDataInfo cuptiRangeProfilerGetCounterDataSize cuptiRangeProfilerPopRange
        cuptiRangeProfilerPushRange cuptiRangeProfilerSetConfig cuptiRangeProfilerStart cuptiRangeProfilerStop
      "12.8.57":
        cuptiActivityEnableAllSyncRecords cuptiActivityEnableHWTrace
  - name: nvidia-cufile-cu12
    cuda: 12
    folder: nvidia/cufile/lib
    libraries: [libcufile.so.0, libcufile_rdma.so.1]
    releases: 1.11.1.6 1.13.0.11 1.13.1.3 1.14.0.30 1.14.1.1
    adds:
      "1.13.0.11":
        cuFileCopyGpuPosixIORetry cuFileCopyGpuWrapPosixIORetry
      "1.14.0.30":
        cuFileGetParameterBool cuFileGetParameterSizeT cuFileGetParameterString cuFileSetParameterBool
        cuFileSetParameterSizeT cuFileSetParameterString
  - name: nvidia-nvjpeg-cu12
    cuda: 12
    folder: nvidia/nvjpeg/lib
    libraries: [libnvjpeg.so.12]
    releases: 12.0.0.28 12.0.1.102 12.1.0.39 12.1.1.14 12.2.0.2 12.2.1.2 12.2.2.4 12.2.3.32 12.3.0.81 12.3.1.89 12.3.1.117 12.3.2.38 12.3.2.81 12.3.3.23 12.3.3.54 12.3.5.57 12.3.5.92 12.4.0.16 12.4.0.76
    adds:
      "12.1.1.14":
        nvjpegJpegStreamGetSamplePrecision
      "12.3.0.81":
        nvjpegBufferDeviceResize nvjpegBufferPinnedResize
      "12.4.0.16":
        nvjpegEncode nvjpegEncoderParamsSetRestartInterval nvjpegEncoderStateCreateWithBackend
        nvjpegGetHardwareEncoderInfo
  - name: nvidia-npp-cu12
    cuda: 12
    folder: nvidia/npp/lib
    libraries: [libnppc.so.12, libnppial.so.12, libnppicc.so.12, libnppidei.so.12, libnppif.so.12, libnppig.so.12, libnppim.so.12, libnppist.so.12, libnppisu.so.12, libnppitc.so.12, libnpps.so.12]
    releases: 12.0.0.30 12.0.1.104 12.0.2.50 12.1.0.40 12.1.1.14 12.2.0.5 12.2.1.4 12.2.2.32 12.2.3.2 12.2.5.2 12.2.5.30 12.3.0.116 12.3.0.159 12.3.1.23 12.3.1.54 12.3.3.65 12.3.3.100 12.4.0.27 12.4.1.87
    adds:
      "12.0.2.50":
        nppiFusedAbsDiff_Threshold_GTVal_Ctx nppiFusedAbsDiff_Threshold_GTVal_I_Ctx
      "12.1.1.14":
        nppiCrossCorrValid_NormLevel_64f_AC4R_Ctx nppiHistogramEvenGetBufferSize_16s_AC4R_Ctx
        nppiHistogramEvenGetBufferSize_16s_C1R_Ctx nppiHistogramEvenGetBufferSize_16s_C3R_Ctx
        nppiHistogramEvenGetBufferSize_16s_C4R_Ctx nppiHistogramEvenGetBufferSize_16u_AC4R_Ctx
        nppiHistogramEvenGetBufferSize_16u_C1R_Ctx nppiHistogramEvenGetBufferSize_16u_C3R_Ctx
        nppiHistogramEvenGetBufferSize_16u_C4R_Ctx nppiHistogramEvenGetBufferSize_8u_AC4R_Ctx
        nppiHistogramEvenGetBufferSize_8u_C1R_Ctx nppiHistogramEvenGetBufferSize_8u_C3R_Ctx
        nppiHistogramEvenGetBufferSize_8u_C4R_Ctx nppiHistogramRangeGetBufferSize_16s_AC4R_Ctx
        nppiHistogramRangeGetBufferSize_16s_C1R_Ctx nppiHistogramRangeGetBufferSize_16s_C3R_Ctx
        nppiHistogramRangeGetBufferSize_16s_C4R_Ctx nppiHistogramRangeGetBufferSize_16u_AC4R_Ctx
        nppiHistogramRangeGetBufferSize_16u_C1R_Ctx nppiHistogramRangeGetBufferSize_16u_C3R_Ctx
        nppiHistogramRangeGetBufferSize_16u_C4R_Ctx nppiHistogramRangeGetBufferSize_32f_AC4R_Ctx
        nppiHistogramRangeGetBufferSize_32f_C1R_Ctx nppiHistogramRangeGetBufferSize_32f_C3R_Ctx
        nppiHistogramRangeGetBufferSize_32f_C4R_Ctx nppiHistogramRangeGetBufferSize_8u_AC4R_Ctx
        nppiHistogramRangeGetBufferSize_8u_C1R_Ctx nppiHistogramRangeGetBufferSize_8u_C3R_Ctx
        nppiHistogramRangeGetBufferSize_8u_C4R_Ctx
      "12.2.0.5":
        nppiFloodFillBoundary_16u_C3IR nppiFloodFillBoundary_8u_C3IR nppiNV12ToRGB_16u_ColorTwist32f_P2C3R_Ctx
        nppiNV12ToRGB_8u_ColorTwist32f_P2C3R_Ctx nppiRGBToNV12_16u_ColorTwist32f_C3P2R_Ctx
        nppiRGBToNV12_16u_ColorTwist32f_P3P2R_Ctx nppiRGBToNV12_8u_ColorTwist32f_C3P2R_Ctx
        nppiRGBToNV12_8u_ColorTwist32f_P3P2R_Ctx nppiRGBToYUV420_16u_ColorTwist32f_C3P3R_Ctx
        nppiRGBToYUV420_16u_ColorTwist32f_P3R_Ctx nppiRGBToYUV420_8u_ColorTwist32f_C3P3R_Ctx
        nppiRGBToYUV420_8u_ColorTwist32f_P3R_Ctx nppiRGBToYUV422_16u_ColorTwist32f_C3C2R_Ctx
        nppiRGBToYUV422_16u_ColorTwist32f_C3P3R_Ctx nppiRGBToYUV422_16u_ColorTwist32f_P3R_Ctx
        nppiRGBToYUV422_8u_ColorTwist32f_C3C2R_Ctx nppiRGBToYUV422_8u_ColorTwist32f_C3P3R_Ctx
        nppiRGBToYUV422_8u_ColorTwist32f_P3R_Ctx nppiYUV420ToRGB_16u_ColorTwist32f_P3AC4R_Ctx
        nppiYUV420ToRGB_16u_ColorTwist32f_P3C3R_Ctx nppiYUV420ToRGB_16u_ColorTwist32f_P3C4R_Ctx
        nppiYUV420ToRGB_16u_ColorTwist32f_P3R_Ctx nppiYUV420ToRGB_8u_ColorTwist32f_P3AC4R_Ctx
        nppiYUV420ToRGB_8u_ColorTwist32f_P3C3R_Ctx nppiYUV420ToRGB_8u_ColorTwist32f_P3C4R_Ctx
        nppiYUV420ToRGB_8u_ColorTwist32f_P3R_Ctx nppiYUV422ToRGB_16u_ColorTwist32f_C2C3R_Ctx
        nppiYUV422ToRGB_16u_ColorTwist32f_P3AC4R_Ctx nppiYUV422ToRGB_16u_ColorTwist32f_P3C3R_Ctx
        nppiYUV422ToRGB_16u_ColorTwist32f_P3R_Ctx nppiYUV422ToRGB_8u_ColorTwist32f_C2C3R_Ctx
        nppiYUV422ToRGB_8u_ColorTwist32f_P3AC4R_Ctx nppiYUV422ToRGB_8u_ColorTwist32f_P3C3R_Ctx
        nppiYUV422ToRGB_8u_ColorTwist32f_P3R_Ctx nppsIntegral_32s_Ctx
      "12.2.3.2":
        nppiAbsDiffC_Ctx nppiAbsDiffC_Float_Ctx nppiAbsDiffDeviceC_Ctx nppiAbsDiffDeviceC_Float_Ctx nppiAbsDiff_Ctx
        nppiAbsDiff_Float_Ctx nppiAbs_Ctx nppiAbs_I_Ctx nppiAbsf_Ctx nppiAbsf_I_Ctx nppiAddC_Ctx nppiAddC_ISfs_Ctx
        nppiAddC_I_Ctx nppiAddC_Sfs_Ctx nppiAddDeviceC_Ctx nppiAddDeviceC_ISfs_Ctx nppiAddDeviceC_I_Ctx
        nppiAddDeviceC_Sfs_Ctx nppiAddProduct16f_I_Ctx nppiAddProduct_IM_Ctx nppiAddProduct_I_Ctx nppiAddSquare_IM_Ctx
        nppiAddSquare_I_Ctx nppiAddWeighted_IM_Ctx nppiAddWeighted_I_Ctx nppiAdd_Ctx nppiAdd_ISfs_Ctx nppiAdd_I_Ctx
        nppiAdd_Sfs_Ctx nppiAlphaCompC_Ctx nppiAlphaComp_Ctx nppiAlphaPremulC_Ctx nppiAlphaPremulC_I_Ctx
        nppiAlphaPremul_Ctx nppiAlphaPremul_I_Ctx nppiAndC_Ctx nppiAndC_I_Ctx nppiAnd_Ctx nppiAnd_I_Ctx
        nppiAverageErrorGetBufferHostSize_Ctx nppiAverageError_Ctx nppiAverageRelativeErrorGetBufferHostSize_Ctx
        nppiAverageRelativeError_Ctx nppiCFAToRGB_Ctx nppiColorToGray_Ctx nppiColorTwist32f_Ctx nppiColorTwist32f_I_Ctx
        nppiColorTwist32f_Planar_I_Ctx nppiColorTwistBatch32f_Ctx nppiColorTwistBatch32f_I_Ctx nppiCompColorKey_Ctx
        nppiCompareC_Ctx nppiCompareEqualEpsC_Ctx nppiCompareEqualEps_Ctx nppiCompare_Ctx nppiComputeCurvature_32f_Ctx
        nppiComputeCurvature_32s_Ctx nppiComputeCurvature_64f_Ctx nppiConvert_Down_Ctx nppiConvert_Down_Sfs_Ctx
        nppiConvert_Up_Ctx nppiCopyChannel_Ctx nppiCopyConstBorder_Ctx nppiCopyExtractChannel_Ctx
        nppiCopyInsertChannel_Ctx nppiCopyReplicateBorder_Ctx nppiCopySubpix_Ctx nppiCopyWrapBorder_Ctx
        nppiCopy_CXPX_Ctx nppiCopy_Ctx nppiCopy_M_Ctx nppiCopy_PXCX_Ctx nppiCountInRangeGetBufferHostSize_Ctx
        nppiCountInRange_Ctx nppiCrossCorrFull_NormLevelAdvanced_Ctx nppiCrossCorrFull_NormLevel_8u_Sfs_Ctx
        nppiCrossCorrFull_NormLevel_Ctx nppiCrossCorrFull_Norm_8u_Sfs_Ctx nppiCrossCorrFull_Norm_Ctx
        nppiCrossCorrSame_NormLevelAdvanced_Ctx nppiCrossCorrSame_NormLevel_8u_Sfs_Ctx nppiCrossCorrSame_NormLevel_Ctx
        nppiCrossCorrSame_Norm_8u_Sfs_Ctx nppiCrossCorrSame_Norm_Ctx nppiCrossCorrValid_Ctx
        nppiCrossCorrValid_NormLevelAdvanced_Ctx nppiCrossCorrValid_NormLevel_8u_Sfs_Ctx
        nppiCrossCorrValid_NormLevel_Ctx nppiCrossCorrValid_Norm_8u_Sfs_Ctx nppiCrossCorrValid_Norm_Ctx
        nppiDilate3x3Border_Ctx nppiDilate3x3_Ctx nppiDilateBorder_Ctx nppiDilate_Ctx nppiDivC_Ctx nppiDivC_ISfs_Ctx
        nppiDivC_I_Ctx nppiDivC_Sfs_Ctx nppiDivDeviceC_Ctx nppiDivDeviceC_ISfs_Ctx nppiDivDeviceC_I_Ctx
        nppiDivDeviceC_Sfs_Ctx nppiDiv_Ctx nppiDiv_ISfs_Ctx nppiDiv_I_Ctx nppiDiv_Round_ISfs_Ctx nppiDiv_Round_Sfs_Ctx
        nppiDiv_Sfs_Ctx nppiDotProdGetBufferHostSize_Ctx nppiDotProd_Ctx nppiDupChannel_Ctx nppiErode3x3Border_Ctx
        nppiErode3x3_Ctx nppiErodeBorder_Ctx nppiErode_Ctx nppiExp_Ctx nppiExp_ISfs_Ctx nppiExp_I_Ctx nppiExp_Sfs_Ctx
        nppiFilter32f_Ctx nppiFilterBilateralGaussBorder_Ctx nppiFilterBorder32f_Ctx nppiFilterBorder_Ctx
        nppiFilterBoxBorderAdvanced_Ctx nppiFilterBoxBorder_Ctx nppiFilterBox_Ctx nppiFilterColumn32f_Ctx
        nppiFilterColumnBorder32f_Ctx nppiFilterColumnBorder_Ctx nppiFilterColumn_Ctx nppiFilterGaussAdvancedBorder_Ctx
        nppiFilterGaussAdvanced_Ctx nppiFilterGaussBorder_Ctx nppiFilterGauss_Ctx nppiFilterHighPassBorder_Ctx
        nppiFilterHighPass_Ctx nppiFilterLaplaceBorder_Ctx nppiFilterLaplace_Ctx
        nppiFilterLocalCurvatureBorder_32f_C1R_Ctx nppiFilterLowPassBorder_Ctx nppiFilterLowPass_Ctx
        nppiFilterMaxBorder_Ctx nppiFilterMax_Ctx nppiFilterMedianBorderGetBufferSize_Ctx nppiFilterMedianBorder_Ctx
        nppiFilterMedianGetBufferSize_Ctx nppiFilterMedian_Ctx nppiFilterMinBorder_Ctx nppiFilterMin_Ctx
        nppiFilterPrewittHorizBorder_Ctx nppiFilterPrewittHoriz_Ctx nppiFilterPrewittVertBorder_Ctx
        nppiFilterPrewittVert_Ctx nppiFilterRobertsDownBorder_Ctx nppiFilterRobertsDown_Ctx
        nppiFilterRobertsUpBorder_Ctx nppiFilterRobertsUp_Ctx nppiFilterRow32f_Ctx nppiFilterRowBorder32f_Ctx
        nppiFilterRowBorder_Ctx nppiFilterRow_Ctx nppiFilterScharrHorizBorder_Ctx nppiFilterScharrHoriz_Ctx
        nppiFilterScharrVertBorder_Ctx nppiFilterScharrVert_Ctx nppiFilterSharpenBorder_Ctx nppiFilterSharpen_Ctx
        nppiFilterSobelCrossBorder_Ctx nppiFilterSobelCross_Ctx nppiFilterSobelHorizBorder_Ctx
        nppiFilterSobelHorizSecondBorder_Ctx nppiFilterSobelHorizSecond_Ctx nppiFilterSobelHoriz_Ctx
        nppiFilterSobelVertBorder_Ctx nppiFilterSobelVertSecondBorder_Ctx nppiFilterSobelVertSecond_Ctx
        nppiFilterSobelVert_Ctx nppiFilterUnsharpBorder_Ctx nppiFilterUnsharpGetBufferSize nppiFilterWienerBorder_Ctx
        nppiFilter_Ctx nppiFullNormLevelGetBufferHostSize_Ctx nppiGradientColorToGray_Ctx
        nppiGradientVectorPrewittBorder_Ctx nppiGradientVectorScharrBorder_Ctx nppiGradientVectorSobelBorder_Ctx
        nppiHistogramEvenGetBufferHostSize_Ctx nppiHistogramEven_Ctx nppiHistogramRangeGetBufferHostSize_Ctx
        nppiHistogramRange_32f_Ctx nppiHistogramRange_Ctx nppiLShiftC_Ctx nppiLShiftC_I_Ctx nppiLn_Ctx nppiLn_ISfs_Ctx
        nppiLn_I_Ctx nppiLn_Sfs_Ctx nppiMSEAndPSNRBatchGetBufferHostSize_Ctx nppiMSEAndPSNRGetBufferHostSize_Ctx
        nppiMaskedMeanGetBufferHostSize_Ctx nppiMaskedMeanStdDevGetBufferHostSize_Ctx nppiMaxEvery_I_Ctx
        nppiMaxGetBufferHostSize_Ctx nppiMaxIndxGetBufferHostSize_Ctx nppiMaxIndx_Ctx nppiMax_Ctx
        nppiMaximumErrorGetBufferHostSize_Ctx nppiMaximumError_Ctx nppiMaximumRelativeErrorGetBufferHostSize_Ctx
        nppiMaximumRelativeError_Ctx nppiMeanGetBufferHostSize_Ctx nppiMeanStdDevGetBufferHostSize_Ctx nppiMean_C1M_Ctx
        nppiMean_C3M_Ctx nppiMean_Ctx nppiMean_StdDev_C1M_Ctx nppiMean_StdDev_C1_Ctx nppiMean_StdDev_C3M_Ctx
        nppiMean_StdDev_C3_Ctx nppiMinEvery_I_Ctx nppiMinGetBufferHostSize_Ctx nppiMinIndxGetBufferHostSize_Ctx
        nppiMinIndx_Ctx nppiMinMaxGetBufferHostSize_Ctx nppiMinMaxIndxGetBufferHostSize_Ctx nppiMinMaxIndx_C1M_Ctx
        nppiMinMaxIndx_C1_Ctx nppiMinMaxIndx_C3M_Ctx nppiMinMaxIndx_C3_Ctx nppiMinMax_Ctx nppiMin_Ctx
        nppiMirrorBatch_Ctx nppiMirrorBatch_I_Ctx nppiMirror_Ctx nppiMirror_I_Ctx nppiMorphBlackHatBorder_Ctx
        nppiMorphCloseBorder_Ctx nppiMorphGetBufferSize nppiMorphGradientBorder_Ctx nppiMorphOpenBorder_Ctx
        nppiMorphTopHatBorder_Ctx nppiMulCScale_Ctx nppiMulCScale_I_Ctx nppiMulC_Ctx nppiMulC_ISfs_Ctx nppiMulC_I_Ctx
        nppiMulC_Sfs_Ctx nppiMulDeviceCScale_Ctx nppiMulDeviceCScale_I_Ctx nppiMulDeviceC_Ctx nppiMulDeviceC_ISfs_Ctx
        nppiMulDeviceC_I_Ctx nppiMulDeviceC_Sfs_Ctx nppiMulScale_Ctx nppiMulScale_I_Ctx nppiMul_Ctx nppiMul_ISfs_Ctx
        nppiMul_I_Ctx nppiMul_Sfs_Ctx nppiNormDiffInfGetBufferHostSize_Ctx nppiNormDiffL1GetBufferHostSize_Ctx
        nppiNormDiffL2GetBufferHostSize_Ctx nppiNormDiff_Inf_C1M_Ctx nppiNormDiff_Inf_C3M_Ctx nppiNormDiff_Inf_Ctx
        nppiNormDiff_L1_C1M_Ctx nppiNormDiff_L1_C3M_Ctx nppiNormDiff_L1_Ctx nppiNormDiff_L2_C1M_Ctx
        nppiNormDiff_L2_C3M_Ctx nppiNormDiff_L2_Ctx nppiNormInfGetBufferHostSize_Ctx nppiNormL1GetBufferHostSize_Ctx
        nppiNormL2GetBufferHostSize_Ctx nppiNormRelInfGetBufferHostSize_Ctx nppiNormRelL1GetBufferHostSize_Ctx
        nppiNormRelL2GetBufferHostSize_Ctx nppiNormRel_Inf_C1M_Ctx nppiNormRel_Inf_C3M_Ctx nppiNormRel_Inf_Ctx
        nppiNormRel_L1_C1M_Ctx nppiNormRel_L1_C3M_Ctx nppiNormRel_L1_Ctx nppiNormRel_L2_C1M_Ctx nppiNormRel_L2_C3M_Ctx
        nppiNormRel_L2_Ctx nppiNorm_Inf_C1M_Ctx nppiNorm_Inf_C3M_Ctx nppiNorm_Inf_Ctx nppiNorm_L1_C1M_Ctx
        nppiNorm_L1_C3M_Ctx nppiNorm_L1_Ctx nppiNorm_L2_C1M_Ctx nppiNorm_L2_C3M_Ctx nppiNorm_L2_Ctx nppiNot_Ctx
        nppiNot_I_Ctx nppiOrC_Ctx nppiOrC_I_Ctx nppiOr_Ctx nppiOr_I_Ctx nppiQualityIndexGetBufferHostSize_Ctx
        nppiQualityIndex_Ctx nppiRGBToGray_Ctx nppiRShiftC_Ctx nppiRShiftC_I_Ctx nppiRemap_Ctx nppiRemap_Planar_Ctx
        nppiResizeBatch_Advanced_Ctx nppiResizeBatch_Ctx nppiResizeSqrPixel_Advanced_Ctx nppiResizeSqrPixel_Ctx
        nppiResizeSqrPixel_Planar_Ctx nppiResize_Ctx nppiResize_Planar_Ctx nppiRotate_Ctx
        nppiSameNormLevelGetBufferHostSize_Ctx nppiSampleImagePoints_32f_C1R_Ctx nppiScale_Down_Ctx nppiScale_Up_Ctx
        nppiSetChannel_Ctx nppiSetImagePoints_32f_C1R_Ctx nppiSet_Ctx nppiSet_M_Ctx nppiSqrDistanceFull_Norm_8u_Sfs_Ctx
        nppiSqrDistanceFull_Norm_Ctx nppiSqrDistanceSame_Norm_8u_Sfs_Ctx nppiSqrDistanceSame_Norm_Ctx
        nppiSqrDistanceValid_Norm_8u_Sfs_Ctx nppiSqrDistanceValid_Norm_Ctx nppiSqr_Ctx nppiSqr_ISfs_Ctx nppiSqr_I_Ctx
        nppiSqr_Sfs_Ctx nppiSqrt_Ctx nppiSqrt_ISfs_Ctx nppiSqrt_I_Ctx nppiSqrt_Sfs_Ctx nppiSubC_Ctx nppiSubC_ISfs_Ctx
        nppiSubC_I_Ctx nppiSubC_Sfs_Ctx nppiSubDeviceC_Ctx nppiSubDeviceC_ISfs_Ctx nppiSubDeviceC_I_Ctx
        nppiSubDeviceC_Sfs_Ctx nppiSub_Ctx nppiSub_ISfs_Ctx nppiSub_I_Ctx nppiSub_Sfs_Ctx nppiSumEx_8u64s_C1R_Ctx
        nppiSumEx_8u64s_C4R_Ctx nppiSumGetBufferHostSize_Ctx nppiSumWindowColumnBorder_Ctx nppiSumWindowColumn_Ctx
        nppiSumWindowRowBorder_Ctx nppiSumWindowRow_Ctx nppiSum_Ctx nppiSwapChannels_C3IR_Ctx nppiSwapChannels_C3R_Ctx
        nppiSwapChannels_C4IR_Ctx nppiSwapChannels_C4R_Ctx nppiThreshold_Ctx nppiThreshold_GTVal_Ctx
        nppiThreshold_GTVal_I_Ctx nppiThreshold_GT_Ctx nppiThreshold_GT_I_Ctx nppiThreshold_I_Ctx
        nppiThreshold_LTValGTVal_Ctx nppiThreshold_LTValGTVal_I_Ctx nppiThreshold_LTVal_Ctx nppiThreshold_LTVal_I_Ctx
        nppiThreshold_LT_Ctx nppiThreshold_LT_I_Ctx nppiThreshold_Val_Ctx nppiThreshold_Val_I_Ctx nppiTranspose_Ctx
        nppiValidNormLevelGetBufferHostSize_Ctx nppiWarpAffineBack_Ctx nppiWarpAffineBack_Planar_Ctx
        nppiWarpAffineBatch_Ctx nppiWarpAffineQuad_Ctx nppiWarpAffineQuad_Planar_Ctx nppiWarpAffine_Ctx
        nppiWarpAffine_Planar_Ctx nppiWarpPerspectiveBack_Ctx nppiWarpPerspectiveBack_Planar_Ctx
        nppiWarpPerspectiveBatch_Ctx nppiWarpPerspectiveQuad_Ctx nppiWarpPerspectiveQuad_Planar_Ctx
        nppiWarpPerspective_Ctx nppiWarpPerspective_Planar_Ctx nppiXorC_Ctx nppiXorC_I_Ctx nppiXor_Ctx nppiXor_I_Ctx
        nppsAbs_Ctx nppsAbs_I_Ctx nppsAddC_ISfs_Ctx nppsAddC_Sfs_Ctx nppsAdd_Ctx nppsAdd_ISfs_Ctx nppsAdd_I_Ctx
        nppsAdd_Sfs_Ctx nppsAndC_Ctx nppsAndC_I_Ctx nppsAnd_Ctx nppsAnd_I_Ctx nppsAverageErrorGetBufferSize_Ctx
        nppsAverageError_Ctx nppsAverageRelativeErrorGetBufferSize_Ctx nppsAverageRelativeError_Ctx nppsConvert_Down_Ctx
        nppsConvert_Down_Sfs_Ctx nppsConvert_Up_Ctx nppsCopy_Ctx nppsDivC_ISfs_Ctx nppsDivC_Sfs_Ctx nppsDiv_Ctx
        nppsDiv_ISfs_Ctx nppsDiv_I_Ctx nppsDiv_Round_ISfs_Ctx nppsDiv_Round_Sfs_Ctx nppsDiv_Sfs_Ctx
        nppsDotProdGetBufferSize_Ctx nppsDotProd_Ctx nppsDotProd_Sfs_Ctx nppsLShiftC_Ctx nppsLShiftC_I_Ctx
        nppsMaxAbsGetBufferSize_Ctx nppsMaxAbsIndxGetBufferSize_Ctx nppsMaxEvery_I_Ctx nppsMaxGetBufferSize_Ctx
        nppsMaxIndxGetBufferSize_Ctx nppsMaximumErrorGetBufferSize_Ctx nppsMaximumError_Ctx
        nppsMaximumRelativeErrorGetBufferSize_Ctx nppsMaximumRelativeError_Ctx nppsMeanGetBufferSize_Ctx
        nppsMeanStdDevGetBufferSize_Ctx nppsMinAbsGetBufferSize_Ctx nppsMinAbsIndxGetBufferSize_Ctx nppsMinEvery_I_Ctx
        nppsMinGetBufferSize_Ctx nppsMinIndxGetBufferSize_Ctx nppsMinMaxGetBufferSize_Ctx
        nppsMinMaxIndxGetBufferSize_Ctx nppsMinMaxIndx_Ctx nppsMinMax_Ctx nppsMulC_ISfs_Ctx nppsMulC_Sfs_Ctx nppsMul_Ctx
        nppsMul_ISfs_Ctx nppsMul_I_Ctx nppsMul_Sfs_Ctx nppsNormDiffInfGetBufferSize_Ctx nppsNormDiffL1GetBufferSize_Ctx
        nppsNormDiffL2GetBufferSize_Ctx nppsNormInfGetBufferSize_Ctx nppsNormL1GetBufferSize_Ctx
        nppsNormL2GetBufferSize_Ctx nppsNot_Ctx nppsNot_I_Ctx nppsOrC_Ctx nppsOrC_I_Ctx nppsOr_Ctx nppsOr_I_Ctx
        nppsRShiftC_Ctx nppsRShiftC_I_Ctx nppsSet_Ctx nppsSqr_ISfs_Ctx nppsSqr_Sfs_Ctx nppsSqrt_ISfs_Ctx
        nppsSqrt_Sfs_Ctx nppsStdDevGetBufferSize_Ctx nppsSubCRev_Ctx nppsSubCRev_ISfs_Ctx nppsSubCRev_I_Ctx
        nppsSubCRev_Sfs_Ctx nppsSubC_ISfs_Ctx nppsSubC_Sfs_Ctx nppsSub_Ctx nppsSub_ISfs_Ctx nppsSub_I_Ctx
        nppsSub_Sfs_Ctx nppsSumGetBufferSize_Ctx nppsThreshold_Ctx nppsThreshold_GTVal_Ctx nppsThreshold_GTVal_I_Ctx
        nppsThreshold_GT_Ctx nppsThreshold_GT_I_Ctx nppsThreshold_I_Ctx nppsThreshold_LTVal_Ctx
        nppsThreshold_LTVal_I_Ctx nppsThreshold_LT_Ctx nppsThreshold_LT_I_Ctx nppsXorC_Ctx nppsXorC_I_Ctx nppsXor_Ctx
        nppsXor_I_Ctx
      "12.3.0.116":
        nppiCFAToRGBA_32u_C1AC4R_Ctx nppiCFAToRGB_32u_C1C3R_Ctx
      "12.3.1.23":
        nppiCircularRadialProfile_32f_C1R_Ctx nppiEllipticalRadialProfile_32f_C1R_Ctx
        nppsGetInitializeRandomUniformStateBufferSize_Ctx
  - name: nvidia-cudnn-cu12
    cuda: 12
    folder: nvidia/cudnn/lib
    libraries: [libcudnn.so.9, libcudnn_adv.so.9, libcudnn_cnn.so.9, libcudnn_engines_precompiled.so.9, libcudnn_engines_runtime_compiled.so.9, libcudnn_engines_tensor_ir.so.9, libcudnn_ext.so.9, libcudnn_graph.so.9, libcudnn_heuristic.so.9, libcudnn_ops.so.9]
    releases: 9.0.0.312 9.1.0.70 9.1.1.17 9.2.0.82 9.2.1.18 9.3.0.75 9.4.0.58 9.5.0.50 9.5.1.17 9.6.0.74 9.7.0.66 9.7.1.26 9.8.0.87 9.9.0.52 9.10.0.56 9.10.1.4 9.10.2.21 9.11.0.98 9.11.1.4 9.12.0.46 9.13.0.50 9.13.1.26 9.14.0.64 9.15.0.57 9.15.1.9 9.16.0.29 9.17.0.29 9.17.1.4 9.18.0.77 9.18.1.3 9.19.0.56 9.20.0.48 9.21.0.82 9.21.1.3 9.22.0.52 9.23.0.39 9.23.1.3 9.23.2.1 9.24.0.43 9.24.1.1 9.25.1.1 9.26.0.51 9.26.1.1 9.27.0.42 9.28.0.42 9.28.1.4 9.29.0.40
    adds:
      "9.5.0.50":
        cudnnBackendPopulateCudaGraph cudnnBackendUpdateCudaGraph
      "9.22.0.52":
        cudnnCausalConv1dBackward cudnnCausalConv1dForward cudnnSubquadraticOpsVersionCheck
      "9.23.0.39":
        cudnnGetExecutionPlanWorkspaceSize
      "9.24.0.43":
        cudnnB2BCausalConv1dBackward cudnnB2BCausalConv1dForward cudnnCausalConv1dNwhBackward
        cudnnCausalConv1dNwhForward
      "9.26.0.51":
        cudnnFFTCausalConv1dBackward cudnnFFTCausalConv1dForward cudnnGnnAggSimpleBackward cudnnGnnAggSimpleForward
        cudnnLongFFTCausalConv1dBackward cudnnLongFFTCausalConv1dForward cudnnLongFFTCausalConv1dGetBufferSizes
      "9.28.0.42":
        cudnnGnnMhaGatBackward cudnnGnnMhaGatForward cudnnGnnMhaGatV2Backward cudnnGnnMhaGatV2Forward
      "9.29.0.40":
        cudnnGnnAggHgBasisPostBackward cudnnGnnAggHgBasisPostForward cudnnGnnMhaSimpleBackward cudnnGnnMhaSimpleForward
  - name: nvidia-nccl-cu12
    cuda: 12
    folder: nvidia/nccl/lib
    libraries: [libnccl.so.2]
    releases: 2.16.2 2.16.5 2.17.1 2.18.1 2.18.3 2.19.3 2.20.5 2.21.5 2.22.3 2.23.4 2.24.3 2.25.1 2.25.1.post1 2.26.2 2.26.2.post1 2.26.5 2.27.3 2.27.5 2.27.6 2.27.7 2.28.3 2.28.7 2.28.9 2.29.2 2.29.3 2.29.7 2.30.3 2.30.4 2.30.7 2.31.2 2.32.3 2.32.6 2.32.7
    adds:
      "2.18.1":
        ncclCommSplit
      "2.19.3":
        ncclCommDeregister ncclCommRegister ncclMemAlloc ncclMemFree
      "2.22.3":
        ncclGroupSimulateEnd
      "2.23.4":
        ncclCommInitRankScalable
      "2.24.3":
        ncclResetDebugInit
      "2.27.3":
        ncclCommShrink ncclCommWindowDeregister ncclCommWindowRegister
      "2.28.3":
        ncclAlltoAll ncclDevCommCreate ncclDevCommDestroy ncclGather ncclLLA2ACalcSlots ncclLLA2ACreateRequirement
        ncclLsaBarrierCreateRequirement ncclResetDebugInitInternal ncclScatter ncclTeamLsa ncclTeamRail
        ncclTeamRankToLsa ncclTeamRankToWorld ncclTeamWorld
      "2.28.7":
        ncclCommRevoke ncclGinBarrierCreateRequirement
      "2.29.2":
        ncclCommGetUniqueId ncclCommGrow ncclCommQueryProperties ncclGetLsaDevicePointer ncclGetLsaMultimemDevicePointer
        ncclGetMultimemDevicePointer ncclGetPeerDevicePointer ncclPutSignal ncclSignal ncclWaitSignal ncclWinGetUserPtr
      "2.29.7":
        ncclCommMemStats ncclCommResume ncclCommSuspend ncclGinInboxA2ACreateRequirement ncclGinOutboxCreateRequirement
      "2.30.3":
        ncclParamBind ncclParamDumpAll ncclParamGet ncclParamGetAllParameterKeys ncclParamGetI16 ncclParamGetI32
        ncclParamGetI64 ncclParamGetI8 ncclParamGetParameter ncclParamGetStr ncclParamGetU16 ncclParamGetU32
        ncclParamGetU64 ncclParamGetU8
      "2.31.2":
        ncclAllGatherConfig ncclAllReduceConfig ncclAlltoAllConfig ncclBroadcastConfig ncclGatherConfig
        ncclGetCftDeviceLeInfo ncclGetMultimemDeviceLeInfo ncclGetPeerDeviceLeInfo ncclReduceConfig
        ncclReduceScatterConfig ncclScatterConfig ncclTeamCft ncclTeamCftMultimem
      "2.32.3":
        ncclSetEncryption
  - name: nvidia-cuda-runtime
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libcudart.so.13]
    releases: 13.0.48 13.0.88 13.0.96 13.1.80 13.2.51 13.2.75 13.2.86 13.3.29 13.4.49 13.4.92 13.5.37 13.5.76
    adds:
      "13.1.80":
        cudaDevResourceGenerateDesc cudaDevSmResourceSplit cudaDevSmResourceSplitByCount cudaDeviceGetDevResource
        cudaDeviceGetExecutionCtx cudaExecutionCtxDestroy cudaExecutionCtxGetDevResource cudaExecutionCtxGetDevice
        cudaExecutionCtxGetId cudaExecutionCtxRecordEvent cudaExecutionCtxStreamCreate cudaExecutionCtxSynchronize
        cudaExecutionCtxWaitEvent cudaGraphConditionalHandleCreate_v2 cudaGraphExecGetId cudaGraphGetId
        cudaGraphNodeGetContainingGraph cudaGraphNodeGetLocalId cudaGraphNodeGetToolsId cudaGreenCtxCreate
        cudaStreamGetDevResource cudaStreamGetDevResource_ptsz
      "13.2.51":
        cudaFuncGetParamCount cudaGraphNodeGetParams cudaLaunchHostFunc_v2 cudaLaunchHostFunc_v2_ptsz
        cudaMemcpy3DWithAttributesAsync cudaMemcpy3DWithAttributesAsync_ptsz cudaMemcpyWithAttributesAsync
        cudaMemcpyWithAttributesAsync_ptsz
      "13.3.29":
        cudaStreamBeginRecaptureToGraph cudaStreamBeginRecaptureToGraph_ptsz cudaSubgridCreate
        cudaSubgridWorkerGridCreate cudaSubgridWorksetCreate
      "13.4.49":
        cudaMemGetLocationInfo
  - name: nvidia-cublas
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libcublas.so.13, libcublasLt.so.13, libnvblas.so.13]
    releases: 13.0.0.19 13.0.2.14 13.1.0.3 13.1.1.3 13.1.2.11 13.2.0.9 13.2.1.1 13.2.2.2 13.3.0.5 13.4.0.1 13.4.1.1 13.4.1.3 13.4.2.4 13.4.3.11 13.5.1.27 13.6.0.2 13.6.1.10 13.6.2.16 13.7.0.27 13.8.0.4 13.8.1.7 13.8.2.12 13.10.0.20 13.10.1.6 13.11.0.59
    adds:
      "13.1.0.3":
        cublasGetEmulationSpecialValuesSupport cublasGetFixedPointEmulationMantissaBitCountPointer
        cublasGetFixedPointEmulationMantissaBitOffset cublasGetFixedPointEmulationMantissaControl
        cublasGetFixedPointEmulationMaxMantissaBitCount cublasLtEmulationDescCreate cublasLtEmulationDescDestroy
        cublasLtEmulationDescGetAttribute cublasLtEmulationDescInit_internal cublasLtEmulationDescSetAttribute
        cublasSetEmulationSpecialValuesSupport cublasSetFixedPointEmulationMantissaBitCountPointer
        cublasSetFixedPointEmulationMantissaBitOffset cublasSetFixedPointEmulationMantissaControl
        cublasSetFixedPointEmulationMaxMantissaBitCount
      "13.2.0.9":
        cublasLtGroupedMatrixLayoutCreate cublasLtGroupedMatrixLayoutInit_internal
      "13.5.1.27":
        cublasLtACCMatmulAlgoCheckForStream cublasLtACCMatmulAlgoGetHeuristicForStream
        cublasLtBIIMatmulAlgoCheckForStream cublasLtBIIMatmulAlgoGetHeuristicForStream
        cublasLtBSBMatmulAlgoCheckForStream cublasLtBSBMatmulAlgoGetHeuristicForStream
        cublasLtBSSMatmulAlgoCheckForStream cublasLtBSSMatmulAlgoGetHeuristicForStream
        cublasLtCCCMatmulAlgoCheckForStream cublasLtCCCMatmulAlgoGetHeuristicForStream
        cublasLtDDDMatmulAlgoCheckForStream cublasLtDDDMatmulAlgoGetHeuristicForStream
        cublasLtHHHMatmulAlgoCheckForStream cublasLtHHHMatmulAlgoGetHeuristicForStream
        cublasLtHSHMatmulAlgoCheckForStream cublasLtHSHMatmulAlgoGetHeuristicForStream
        cublasLtHSSMatmulAlgoCheckForStream cublasLtHSSMatmulAlgoGetHeuristicForStream
        cublasLtKCCMatmulAlgoCheckForStream cublasLtKCCMatmulAlgoGetHeuristicForStream
        cublasLtKCKMatmulAlgoCheckForStream cublasLtKCKMatmulAlgoGetHeuristicForStream cublasLtMatmulAlgoCheckForStream
        cublasLtMatmulAlgoGetHeuristicForStream cublasLtSSSMatmulAlgoCheckForStream
        cublasLtSSSMatmulAlgoGetHeuristicForStream cublasLtTSSMatmulAlgoCheckForStream
        cublasLtTSSMatmulAlgoGetHeuristicForStream cublasLtTSTMatmulAlgoCheckForStream
        cublasLtTSTMatmulAlgoGetHeuristicForStream cublasLtVCCMatmulAlgoCheckForStream
        cublasLtVCCMatmulAlgoGetHeuristicForStream cublasLtVCVMatmulAlgoCheckForStream
        cublasLtVCVMatmulAlgoGetHeuristicForStream cublasLtZZZMatmulAlgoCheckForStream
        cublasLtZZZMatmulAlgoGetHeuristicForStream
  - name: nvidia-cufft
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libcufft.so.12, libcufftw.so.12]
    releases: 12.0.0.15 12.0.0.61 12.1.0.31 12.1.0.78 12.2.0.37 12.2.0.46 12.2.0.57 12.3.0.29 12.4.0.34 12.4.0.43 12.5.0.14 12.5.0.65
    adds:
      "12.1.0.31":
        cufftDescriptionCreate cufftDescriptionGetTraitInt64 cufftDescriptionSetTraitInt64 cufftDeviceCreate
        cufftDeviceDestroy cufftDeviceGetDatabaseStr cufftDeviceGetDatabaseStrSize
        cufftDeviceGetDeviceFunctionTraitInt64 cufftDeviceGetDeviceFunctions cufftDeviceGetLTOIRSizes
        cufftDeviceGetLTOIRs cufftDeviceGetNumDeviceFunctions cufftDeviceGetNumLTOIRs cufftDeviceGetVersion
        cufftDeviceIsSupported
      "12.2.0.37":
        cufftDeviceGetSemanticVersion
      "12.4.0.34":
        cufftDescriptionDestroy
  - name: nvidia-curand
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libcurand.so.10]
    releases: 10.4.0.35 10.4.1.34 10.4.1.81 10.4.2.51 10.4.2.55 10.4.2.66 10.4.3.29 10.4.4.49 10.4.4.72 10.4.5.25 10.4.5.76
    adds:
  - name: nvidia-cusolver
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libcusolver.so.12, libcusolverMg.so.12]
    releases: 12.0.3.29 12.0.4.66 12.0.7.41 12.0.9.81 12.1.0.51 12.2.0.1 12.2.0.11 12.2.2.18 12.2.6.9 12.3.2.15 12.3.4.7 12.3.5.3 12.4.1.2 12.4.2.4
    adds:
      "12.1.0.51":
        cusolverDnGetEmulationSpecialValuesSupport cusolverDnGetFixedPointEmulationMantissaBitOffset
        cusolverDnGetFixedPointEmulationMantissaControl cusolverDnGetFixedPointEmulationMaxMantissaBitCount
        cusolverDnSetEmulationSpecialValuesSupport cusolverDnSetFixedPointEmulationMantissaBitOffset
        cusolverDnSetFixedPointEmulationMantissaControl cusolverDnSetFixedPointEmulationMaxMantissaBitCount
        cusolverDnXsygvd cusolverDnXsygvd_bufferSize cusolverDnXsygvdx cusolverDnXsygvdx_bufferSize
      "12.2.0.1":
        cusolverDnXpolar cusolverDnXpolar_bufferSize cusolverDnXstedc cusolverDnXstedc_bufferSize
      "12.3.2.15":
        cusolverDnChetrf cusolverDnChetrf_bufferSize cusolverDnXhetrf cusolverDnXhetrf_bufferSize cusolverDnXhetrs
        cusolverDnXhetrs_bufferSize cusolverDnXsytrf cusolverDnXsytrf_bufferSize cusolverDnZhetrf
        cusolverDnZhetrf_bufferSize
      "12.4.1.2":
        cusolverDnXsygvStridedBatched cusolverDnXsygvStridedBatched_bufferSize
  - name: nvidia-cusparse
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libcusparse.so.12]
    releases: 12.6.2.49 12.6.3.3 12.7.2.19 12.7.3.1 12.7.9.17 12.7.10.1 12.7.10.12 12.8.1.7 12.8.2.51 12.8.6.49 12.8.6.72 12.9.4.2 12.9.8.2
    adds:
      "12.7.2.19":
        cusparseSpMVOp cusparseSpMVOp_createDescr cusparseSpMVOp_createPlan cusparseSpMVOp_destroyDescr
        cusparseSpMVOp_destroyPlan cusparseSpMVOp_setGlobalUserData
      "12.7.3.1":
        cusparseSpMVOp_bufferSize
      "12.8.1.7":
        cusparseSpGEAM cusparseSpGEAM_bufferSize cusparseSpGEAM_createDescr cusparseSpGEAM_destroyDescr
        cusparseSpGEAM_nnz
      "12.9.4.2":
        cusparseSpMVDescrGetParam cusparseSpMVDescrSetParam cusparseSpMVGeneric cusparseSpMVGeneric_bufferSize
        cusparseSpMVGeneric_preprocess cusparseSpMV_createDescr cusparseSpMV_destroyDescr cusparseSpMatConvert
        cusparseSpMatConvertDescrCreate cusparseSpMatConvertDescrDestroy cusparseSpMatConvert_analysis
        cusparseSpMatConvert_bufferSize cusparseSpMatGetPointers cusparseSpMatGetSizes cusparseSpMatSetPointers
  - name: nvidia-cuda-nvrtc
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libnvrtc.so.13]
    releases: 13.0.48 13.0.88 13.1.80 13.1.115 13.2.51 13.2.78 13.2.86 13.3.33 13.4.59 13.4.92 13.5.37 13.5.79
    adds:
      "13.1.80":
        __nvrtcNvvmHandle
      "13.2.51":
        nvrtcGetTileIR nvrtcGetTileIRSize
      "13.3.33":
        nvrtcGetBundledHeadersInfo nvrtcInstallBundledHeaders nvrtcRemoveBundledHeaders
      "13.5.37":
        __nvrtc_builtins__13_5_getArchBuiltins __nvrtc_builtins__13_5_getBuiltinHeader
        __nvrtc_builtins__13_5_getCudaTileHeader
  - name: nvidia-nvjitlink
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libnvJitLink.so.13]
    releases: 13.0.39 13.0.88 13.1.80 13.1.115 13.2.51 13.2.78 13.2.86 13.3.33 13.4.52 13.4.92 13.5.37 13.5.79
    adds:
      "13.1.80":
        __nvJitLinkAddData_13_1 __nvJitLinkAddFile_13_1 __nvJitLinkComplete_13_1 __nvJitLinkCreate_13_1
        __nvJitLinkDestroy_13_1 __nvJitLinkGetErrorLogSize_13_1 __nvJitLinkGetErrorLog_13_1
        __nvJitLinkGetInfoLogSize_13_1 __nvJitLinkGetInfoLog_13_1 __nvJitLinkGetLinkedCubinSize_13_1
        __nvJitLinkGetLinkedCubin_13_1 __nvJitLinkGetLinkedPtxSize_13_1 __nvJitLinkGetLinkedPtx_13_1
      "13.2.51":
        __nvJitLinkAddData_13_2 __nvJitLinkAddFile_13_2 __nvJitLinkComplete_13_2 __nvJitLinkCreate_13_2
        __nvJitLinkDestroy_13_2 __nvJitLinkGetErrorLogSize_13_2 __nvJitLinkGetErrorLog_13_2
        __nvJitLinkGetInfoLogSize_13_2 __nvJitLinkGetInfoLog_13_2 __nvJitLinkGetLinkedCubinSize_13_2
        __nvJitLinkGetLinkedCubin_13_2 __nvJitLinkGetLinkedLTOIRSize_13_0 __nvJitLinkGetLinkedLTOIRSize_13_1
        __nvJitLinkGetLinkedLTOIRSize_13_2 __nvJitLinkGetLinkedLTOIR_13_0 __nvJitLinkGetLinkedLTOIR_13_1
        __nvJitLinkGetLinkedLTOIR_13_2 __nvJitLinkGetLinkedPtxSize_13_2 __nvJitLinkGetLinkedPtx_13_2
        nvJitLinkGetLinkedLTOIR nvJitLinkGetLinkedLTOIRSize
      "13.3.33":
        __nvJitLinkAddData_13_3 __nvJitLinkAddFile_13_3 __nvJitLinkComplete_13_3 __nvJitLinkCreate_13_3
        __nvJitLinkDestroy_13_3 __nvJitLinkGetErrorLogSize_13_3 __nvJitLinkGetErrorLog_13_3
        __nvJitLinkGetInfoLogSize_13_3 __nvJitLinkGetInfoLog_13_3 __nvJitLinkGetLinkedCubinSize_13_3
        __nvJitLinkGetLinkedCubin_13_3 __nvJitLinkGetLinkedLTOIRSize_13_3 __nvJitLinkGetLinkedLTOIR_13_3
        __nvJitLinkGetLinkedPtxSize_13_3 __nvJitLinkGetLinkedPtx_13_3
      "13.4.52":
        __nvJitLinkAddData_13_4 __nvJitLinkAddFile_13_4 __nvJitLinkComplete_13_4 __nvJitLinkCreate_13_4
        __nvJitLinkDestroy_13_4 __nvJitLinkGetErrorLogSize_13_4 __nvJitLinkGetErrorLog_13_4
        __nvJitLinkGetInfoLogSize_13_4 __nvJitLinkGetInfoLog_13_4 __nvJitLinkGetLinkedCubinSize_13_4
        __nvJitLinkGetLinkedCubin_13_4 __nvJitLinkGetLinkedLTOIRSize_13_4 __nvJitLinkGetLinkedLTOIR_13_4
        __nvJitLinkGetLinkedPtxSize_13_4 __nvJitLinkGetLinkedPtx_13_4
      "13.5.37":
        __nvJitLinkAddData_13_5 __nvJitLinkAddFile_13_5 __nvJitLinkComplete_13_5 __nvJitLinkCreate_13_5
        __nvJitLinkDestroy_13_5 __nvJitLinkGetErrorLogSize_13_5 __nvJitLinkGetErrorLog_13_5
        __nvJitLinkGetInfoLogSize_13_5 __nvJitLinkGetInfoLog_13_5 __nvJitLinkGetLinkedCubinSize_13_5
        __nvJitLinkGetLinkedCubin_13_5 __nvJitLinkGetLinkedLTOIRSize_13_5 __nvJitLinkGetLinkedLTOIR_13_5
        __nvJitLinkGetLinkedPtxSize_13_5 __nvJitLinkGetLinkedPtx_13_5
  - name: nvidia-nvfatbin
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libnvfatbin.so.13]
    releases: 13.0.39 13.0.85 13.1.80 13.1.115 13.2.51 13.2.78 13.2.86 13.3.29 13.4.49 13.4.92 13.5.37 13.5.76
    adds:
      "13.1.80":
        nvFatbinAddTileIR
  - name: nvidia-cuda-cupti
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libcupti.so.13]
    releases: 13.0.48 13.0.85 13.1.75 13.1.115 13.2.23 13.2.75 13.2.86 13.3.35 13.3.75 13.4.58 13.4.92 13.5.25 13.5.76
    adds:
      "13.2.23":
        cuptiActivityDisable_v2 cuptiActivityEnableAndDump_v2 cuptiActivityEnableRawTimestamps_v2 cuptiActivityEnable_v2
        cuptiActivityGetAttribute_v2 cuptiActivityGetEnabledKinds cuptiActivityGetStructSize
        cuptiActivityRegisterCallbacks_v2 cuptiActivitySetAttribute_v2 cuptiGetEnabledCallbacks
        cuptiProfilerHostGetMetricsInSinglePassSet cuptiProfilerHostGetSinglePassSets
      "13.3.35":
        cuptiActivityEnableDriverApi_v2 cuptiActivityEnableRuntimeApi_v2 cuptiActivityGetNextRecord_v2
        cuptiActivityGetNumDroppedRecords_v2 cuptiActivityPopExternalCorrelationId_v2
        cuptiActivityPushExternalCorrelationId_v2 cuptiGetTimestamp_v2 cuptiIsTracingSessionRunning
        cuptiProfilerHostSetDevicePartitionInfo cuptiRangeProfilerGetDevicePartitionInfo
      "13.4.58":
        cuptiClockControlGetStatus cuptiClockControlLock cuptiClockControlUnlock cuptiGetCudaEventId
  - name: nvidia-cufile
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libcufile.so.0, libcufile_rdma.so.1]
    releases: 1.15.0.42 1.15.1.6 1.16.0.49 1.16.1.26 1.17.0.44 1.17.1.22 1.18.0.66 1.18.1.6 1.19.0.109 1.19.1.55 1.20.0.107 1.20.1.14
    adds:
      "1.16.0.49":
        cuFileDriverGetP2PFlags cuFileDriverSetP2PFlags
      "1.17.0.44":
        cuFileExportPCIeTopology cuFileGetParameterGpuBounceBufferSlabArray cuFileSetParameterGpuBounceBufferSlabArray
      "1.19.0.109":
        cuFileReadv cuFileWritev
      "1.20.0.107":
        cuFileObjectDriverOpen cuFileObjectDriverOpenForDiagnostics cuFileObjectInitialize
  - name: nvidia-nvjpeg
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libnvjpeg.so.13]
    releases: 13.0.0.40 13.0.1.86 13.0.2.28 13.0.3.75 13.0.4.44 13.1.0.48 13.1.0.59 13.2.0.21 13.2.1.68 13.2.2.35 13.2.3.58 13.3.2.43
    adds:
  - name: nvidia-npp
    cuda: 13
    folder: nvidia/cu13/lib
    libraries: [libnppc.so.13, libnppial.so.13, libnppicc.so.13, libnppidei.so.13, libnppif.so.13, libnppig.so.13, libnppim.so.13, libnppist.so.13, libnppisu.so.13, libnppitc.so.13, libnpps.so.13]
    releases: 13.0.0.50 13.0.1.2 13.0.2.21 13.0.3.3 13.1.0.44 13.1.0.48 13.1.0.59 13.1.2.48 13.1.2.81 13.2.0.35 13.2.0.58 13.2.0.93
    adds:
      "13.0.1.2":
        nppiFilterCannyBorder_8u_C3C1R_Ctx
      "13.0.3.3":
        nppiRGBA_16u_ToUYVP_10u_AC4C3R_Ctx nppiRGBA_8u_ToUYVP_10u_AC4C3R_Ctx nppiRGB_16u_ToUYVP_10u_C3C3R_Ctx
        nppiRGB_16u_ToUYVP_10u_P3C3R_Ctx nppiRGB_8u_ToUYVP_10u_C3C3R_Ctx nppiRGB_8u_ToUYVP_10u_P3C3R_Ctx
        nppiUYVP_10u_ToRGB_16u_C3AC4R_Ctx nppiUYVP_10u_ToRGB_16u_C3C3R_Ctx nppiUYVP_10u_ToRGB_8u_C3C3R_Ctx
        nppiWMSSSIMBatchGetBufferHostSize_8u_C4R_Ctx nppiWMSSSIMBatch_8u_C4R_Advanced_Ctx nppiWMSSSIMBatch_8u_C4R_Ctx
        nppiWMSSSIMGetBufferHostSize_8u_C4R_Ctx nppiWMSSSIM_8u_C4R_Ctx
      "13.2.0.35":
        nppWorkspaceAcquireBuffer nppWorkspaceCacheSize nppWorkspaceCachedSize nppiNV12ToBGR_601_8u_P2C3R_Ctx
        nppiNV12ToBGR_8u_P2C4R_Ctx nppiNV12ToBGR_BT2020_8u_P2C3R_Ctx nppiNV12ToRGB_601_8u_P2C3R_Ctx
        nppiNV12ToRGB_8u_P2C4R_Ctx nppiNV12ToRGB_BT2020_8u_P2C3R_Ctx nppiP010ToRGB_16u_P2C3R_Ctx
        nppiP010ToRGB_16u_P2C4R_Ctx nppiP010ToRGB_8u_P2C3R_Ctx nppiP010ToRGB_8u_P2C4R_Ctx nppiP016ToRGB_16u_P2C3R_Ctx
        nppiP016ToRGB_16u_P2C4R_Ctx nppiRGBA_16f_ToUYVP_10u_AC4C3R_Ctx nppiRGBA_16u_ToUYVY16_16u_AC4C3R_Ctx
        nppiRGBA_8u_ToUYVY_8u_AC4C3R_Ctx nppiRGBToNV12_8u_C3P2R_Ctx nppiRGBToNV12_8u_P3P2R_Ctx
        nppiRGB_16f_ToUYVP_10u_C3C3R_Ctx nppiRGB_16f_ToUYVP_10u_P3C3R_Ctx nppiRGB_16u_ToUYVY16_16u_C3C3R_Ctx
        nppiRGB_16u_ToUYVY16_16u_P3C3R_Ctx nppiRGB_8u_ToUYVP_10u_C3P3R_Ctx nppiRGB_8u_ToUYVY_8u_C3C3R_Ctx
        nppiRGB_8u_ToUYVY_8u_P3C3R_Ctx nppiUYVP_10u_ToRGBA_16f_C3AC4R_Ctx nppiUYVP_10u_ToRGB_16f_C3C3R_Ctx
        nppiUYVP_10u_ToRGB_16f_C3P3R_Ctx nppiUYVP_10u_ToRGB_16u_C3P3R_Ctx nppiUYVP_10u_ToRGB_8u_C3AC4R_Ctx
        nppiUYVP_10u_ToRGB_8u_C3P3R_Ctx nppiUYVY16_16u_ToRGB_16u_C3AC4R_Ctx nppiUYVY16_16u_ToRGB_16u_C3C3R_Ctx
        nppiUYVY16_16u_ToRGB_16u_C3P3R_Ctx nppiUYVY_8u_ToRGB_8u_C3AC4R_Ctx nppiUYVY_8u_ToRGB_8u_C3C3R_Ctx
        nppiUYVY_8u_ToRGB_8u_C3P3R_Ctx nppiWorkspaceCreate nppiWorkspaceDestroy nppiWorkspaceGetCapacity
        nppiWorkspaceSetExternal nppiYUV420ToNV12_8u_P3P2R_Ctx
  - name: nvidia-cudnn-cu13
    cuda: 13
    folder: nvidia/cudnn/lib
    libraries: [libcudnn.so.9, libcudnn_adv.so.9, libcudnn_cnn.so.9, libcudnn_engines_precompiled.so.9, libcudnn_engines_runtime_compiled.so.9, libcudnn_engines_tensor_ir.so.9, libcudnn_ext.so.9, libcudnn_graph.so.9, libcudnn_heuristic.so.9, libcudnn_ops.so.9]
    releases: 9.12.0.46 9.13.0.50 9.13.1.26 9.14.0.64 9.15.0.57 9.15.1.9 9.16.0.29 9.17.0.29 9.17.1.4 9.18.0.77 9.18.1.3 9.19.0.56 9.19.1.2 9.20.0.48 9.21.0.82 9.21.1.3 9.22.0.52 9.23.0.39 9.23.1.3 9.23.2.1 9.24.0.43 9.24.1.1 9.25.1.1 9.26.0.51 9.26.1.1 9.27.0.42 9.28.0.42 9.28.1.4 9.29.0.40
    adds:
      "9.22.0.52":
        cudnnCausalConv1dBackward cudnnCausalConv1dForward cudnnSubquadraticOpsVersionCheck
      "9.23.0.39":
        cudnnGetExecutionPlanWorkspaceSize
      "9.24.0.43":
        cudnnB2BCausalConv1dBackward cudnnB2BCausalConv1dForward cudnnCausalConv1dNwhBackward
        cudnnCausalConv1dNwhForward
      "9.26.0.51":
        cudnnFFTCausalConv1dBackward cudnnFFTCausalConv1dForward cudnnGnnAggSimpleBackward cudnnGnnAggSimpleForward
        cudnnLongFFTCausalConv1dBackward cudnnLongFFTCausalConv1dForward cudnnLongFFTCausalConv1dGetBufferSizes
      "9.28.0.42":
        cudnnGnnMhaGatBackward cudnnGnnMhaGatForward cudnnGnnMhaGatV2Backward cudnnGnnMhaGatV2Forward
      "9.29.0.40":
        cudnnGnnAggHgBasisPostBackward cudnnGnnAggHgBasisPostForward cudnnGnnMhaSimpleBackward cudnnGnnMhaSimpleForward
  - name: nvidia-nccl-cu13
    cuda: 13
    folder: nvidia/nccl/lib
    libraries: [libnccl.so.2]
    releases: 2.27.7 2.28.3 2.28.7 2.28.9 2.29.2 2.29.3 2.29.7 2.30.3 2.30.4 2.30.7 2.31.2 2.32.3 2.32.6 2.32.7
    adds:
      "2.28.3":
        ncclAlltoAll ncclDevCommCreate ncclDevCommDestroy ncclGather ncclLLA2ACalcSlots ncclLLA2ACreateRequirement
        ncclLsaBarrierCreateRequirement ncclResetDebugInitInternal ncclScatter ncclTeamLsa ncclTeamRail
        ncclTeamRankToLsa ncclTeamRankToWorld ncclTeamWorld
      "2.28.7":
        ncclCommRevoke ncclGinBarrierCreateRequirement
      "2.29.2":
        ncclCommGetUniqueId ncclCommGrow ncclCommQueryProperties ncclGetLsaDevicePointer ncclGetLsaMultimemDevicePointer
        ncclGetMultimemDevicePointer ncclGetPeerDevicePointer ncclPutSignal ncclSignal ncclWaitSignal ncclWinGetUserPtr
      "2.29.7":
        ncclCommMemStats ncclCommResume ncclCommSuspend ncclGinInboxA2ACreateRequirement ncclGinOutboxCreateRequirement
      "2.30.3":
        ncclParamBind ncclParamDumpAll ncclParamGet ncclParamGetAllParameterKeys ncclParamGetI16 ncclParamGetI32
        ncclParamGetI64 ncclParamGetI8 ncclParamGetParameter ncclParamGetStr ncclParamGetU16 ncclParamGetU32
        ncclParamGetU64 ncclParamGetU8
      "2.31.2":
        ncclAllGatherConfig ncclAllReduceConfig ncclAlltoAllConfig ncclBroadcastConfig ncclGatherConfig
        ncclGetCftDeviceLeInfo ncclGetMultimemDeviceLeInfo ncclGetPeerDeviceLeInfo ncclReduceConfig
        ncclReduceScatterConfig ncclScatterConfig ncclTeamCft ncclTeamCftMultimem
      "2.32.3":
        ncclSetEncryption
driver:
  "11.8":
    cuLaunchKernelEx cuOccupancyMaxActiveClusters cuOccupancyMaxPotentialClusterSize
  "12.0":
    cuCtxGetId cuGetProcAddress_v2 cuGetProcAddress_v2_ptsz cuGraphAddKernelNode_v2 cuGraphExecGetFlags
    cuGraphExecKernelNodeSetParams_v2 cuGraphExecUpdate_v2 cuGraphInstantiateWithParams cuGraphKernelNodeGetParams_v2
    cuGraphKernelNodeSetParams_v2 cuKernelGetAttribute cuKernelGetFunction cuKernelSetAttribute cuKernelSetCacheConfig
    cuLibraryGetGlobal cuLibraryGetKernel cuLibraryGetManaged cuLibraryGetModule cuLibraryGetUnifiedFunction
    cuLibraryLoadData cuLibraryLoadFromFile cuLibraryUnload cuStreamBatchMemOp_ptsz cuStreamGetCaptureInfo_ptsz
    cuStreamGetId cuStreamWaitValue32_ptsz cuStreamWaitValue64_ptsz cuStreamWriteValue32_ptsz cuStreamWriteValue64_ptsz
    cuTensorMapEncodeIm2col cuTensorMapEncodeTiled cuTensorMapReplaceAddress
  "12.1":
    cuCoredumpGetAttribute cuCoredumpGetAttributeGlobal cuCoredumpSetAttribute cuCoredumpSetAttributeGlobal
    cuCtxSetFlags cuMulticastAddDevice cuMulticastBindAddr cuMulticastBindMem cuMulticastCreate
    cuMulticastGetGranularity cuMulticastUnbind
  "12.2":
    cuGraphAddNode cuGraphExecNodeSetParams cuGraphNodeSetParams cuMemAdvise_v2 cuMemPrefetchAsync_v2
  "12.3":
    cuFuncGetName cuGraphAddDependencies_v2 cuGraphAddNode_v2 cuGraphConditionalHandleCreate cuGraphGetEdges_v2
    cuGraphNodeGetDependencies_v2 cuGraphNodeGetDependentNodes_v2 cuGraphRemoveDependencies_v2 cuKernelGetName
    cuStreamBeginCaptureToGraph cuStreamGetCaptureInfo_v3 cuStreamUpdateCaptureDependencies_v2
  "12.4":
    cuCtxFromGreenCtx cuCtxGetDevResource cuDevResourceGenerateDesc cuDevSmResourceSplitByCount cuDeviceGetDevResource
    cuDeviceRegisterAsyncNotification cuDeviceUnregisterAsyncNotification cuFuncGetParamInfo cuFuncIsLoaded cuFuncLoad
    cuGreenCtxCreate cuGreenCtxDestroy cuGreenCtxGetDevResource cuGreenCtxRecordEvent cuGreenCtxWaitEvent
    cuKernelGetParamInfo cuLibraryEnumerateKernels cuLibraryGetKernelCount cuModuleEnumerateFunctions
    cuModuleGetFunctionCount cuStreamGetGreenCtx
  "12.5":
    cuCtxCreate_v4 cuCtxRecordEvent cuCtxWaitEvent cuGreenCtxStreamCreate cuKernelGetLibrary cuStreamGetCtx_v2
  "12.8":
    cuCheckpointProcessCheckpoint cuCheckpointProcessGetRestoreThreadId cuCheckpointProcessGetState
    cuCheckpointProcessLock cuCheckpointProcessRestore cuCheckpointProcessUnlock cuEventElapsedTime_v2
    cuMemBatchDecompressAsync cuMemcpy3DBatchAsync cuMemcpyBatchAsync cuStreamGetDevice cuTensorMapEncodeIm2colWide
  "12.9":
    cuLogsCurrent cuLogsDumpToFile cuLogsDumpToMemory cuLogsRegisterCallback cuLogsUnregisterCallback
  "13.0":
    cuCtxGetDevice_v2 cuCtxSynchronize_v2 cuDeviceGetHostAtomicCapabilities cuDeviceGetP2PAtomicCapabilities
    cuGreenCtxGetId cuMemDiscardAndPrefetchBatchAsync cuMemDiscardBatchAsync cuMemGetDefaultMemPool cuMemGetMemPool
    cuMemPrefetchAsync_ptsz cuMemPrefetchBatchAsync cuMemSetMemPool cuMemcpy3DBatchAsync_ptsz cuMemcpy3DBatchAsync_v2
    cuMemcpyBatchAsync_ptsz cuMemcpyBatchAsync_v2 cuStreamGetCaptureInfo_v2_ptsz cuStreamUpdateCaptureDependencies_ptsz
  "13.1":
    cuDevSmResourceSplit cuGraphExecGetId cuGraphGetId cuGraphNodeGetContainingGraph cuGraphNodeGetLocalId
    cuGraphNodeGetToolsId cuMulticastBindAddr_v2 cuMulticastBindMem_v2 cuStreamGetDevResource cuSubgridScheduleLaunch
  "13.2":
    cuCoredumpDeregisterCompleteCallback cuCoredumpDeregisterStartCallback cuCoredumpRegisterCompleteCallback
    cuCoredumpRegisterStartCallback cuFuncGetParamCount cuGraphNodeGetParams cuKernelGetParamCount cuLaunchHostFunc_v2
    cuMemcpy3DWithAttributesAsync cuMemcpyWithAttributesAsync cuStreamBeginCaptureToCig cuStreamEndCaptureToCig
  "13.3":
    cuLogicalEndpointAddDevice cuLogicalEndpointBindAddr cuLogicalEndpointBindMem cuLogicalEndpointCreate
    cuLogicalEndpointDestroy cuLogicalEndpointExport cuLogicalEndpointGetLimits cuLogicalEndpointIdRelease
    cuLogicalEndpointIdReserve cuLogicalEndpointImport cuLogicalEndpointQuery cuLogicalEndpointUnbind
    cuStreamBeginRecaptureToGraph
  "13.4":
    cuCheckpointOperationComplete cuDeviceGetCliqueCount cuDeviceGetCliqueInfo cuDeviceGetFabricClusterUuid
    cuGraphAddNode_v3 cuGraphNodeSetParams_v2 cuMemGetLocationInfo
  "13.5":
    cuFabricCpyBatchAsync cuTensorMapSetAllocationClass
