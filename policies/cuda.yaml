# CUDA toolkits, GPUs and known compiler faults. A recipe's `tables:` key takes the same three lists.
date: 2026-12-25

# Each toolkit starts as a copy of the one before it, so a row holds only what changed.
#   cubin_driver, ptx_driver   the driver branch that its machine code, and its PTX, need
#   gcc                        the newest GCC that its nvcc accepts, as conda-forge packages it
#   shares_kernels             `./dev bench mutations` passed on it. This alone is not copied to the next row.
# The 12.9 and 13.0 rows are tested against nvcc. The rest come from NVIDIA's release notes.
toolkits:
  - {cuda: "10.0", ptx: "6.3", cubin_driver: 410, ptx_driver: 410, gcc: 7, adds: 30 32 35 37 50 52 53 60 61 62 70 72 75,
     recommended: "6.0;7.0;7.5+PTX"}
  - {cuda: "10.1", ptx: "6.4", cubin_driver: 418, ptx_driver: 418, gcc: 8}
  - {cuda: "10.2", ptx: "6.5", cubin_driver: 440, ptx_driver: 440}
  - {cuda: "11.0", ptx: "7.0", cubin_driver: 450, ptx_driver: 450, gcc: 9, adds: "80", drops: 30 32,
     recommended: "7.0;7.5;8.0+PTX"}
  - {cuda: "11.1", ptx: "7.1", ptx_driver: 455, gcc: 10, adds: "86"}
  - {cuda: "11.2", ptx: "7.2", ptx_driver: 460}
  - {cuda: "11.3", ptx: "7.3", ptx_driver: 465}
  - {cuda: "11.4", ptx: "7.4", ptx_driver: 470, adds: "87"}
  - {cuda: "11.5", ptx: "7.5", ptx_driver: 495, gcc: 11}
  - {cuda: "11.6", ptx: "7.6", ptx_driver: 510}
  - {cuda: "11.7", ptx: "7.7", ptx_driver: 515}
  - {cuda: "11.8", ptx: "7.8", ptx_driver: 520, adds: 89 90, recommended: "7.0;7.5;8.0;8.6;8.9;9.0+PTX"}
  - {cuda: "12.0", ptx: "8.0", cubin_driver: 525, ptx_driver: 525, gcc: 12, adds: 90a, drops: 35 37}
  - {cuda: "12.1", ptx: "8.1", ptx_driver: 530}
  - {cuda: "12.2", ptx: "8.2", ptx_driver: 535}
  - {cuda: "12.3", ptx: "8.3", ptx_driver: 545}
  - {cuda: "12.4", ptx: "8.4", ptx_driver: 550}
  - {cuda: "12.5", ptx: "8.5", ptx_driver: 555}
  - {cuda: "12.6", shares_kernels: true, gcc: 13}
  - {cuda: "12.8", shares_kernels: true, ptx: "8.7", ptx_driver: 570, gcc: 14, adds: 100 100a 101 101a 120 120a}
  - {cuda: "12.9", ptx: "8.8", ptx_driver: 575, adds: 100f 101f 103 103a 103f 120f 121 121a 121f}
  - {cuda: "13.0", shares_kernels: true, ptx: "9.0", cubin_driver: 580, ptx_driver: 580, gcc: 15, adds: 88 110 110a 110f,
     drops: 50 52 53 60 61 62 70 72 101 101a 101f, recommended: "7.5;8.0;8.6;8.9;9.0;10.0;12.0+PTX"}
  # The drivers of these rows are reported or inferred, and were not confirmed on a GPU.
  - {cuda: "13.1", ptx: "9.1", ptx_driver: 590}
  - {cuda: "13.2", ptx: "9.2", ptx_driver: 595}
  - {cuda: "13.3", ptx: "9.3", ptx_driver: 610}
  - {cuda: "13.4", ptx: "9.4", ptx_driver: 615, gcc: 16, adds: 107 107a 107f}
  - {cuda: "13.5", ptx: "9.5"}  # Its own driver is not known, and is no older than that of 13.4.

# `driver` is the branch of the first toolkit that supported the GPU. `names` are matched as words of
# what the user or nvidia-smi wrote, the longest match wins, and `#` stands for a digit. NVIDIA promises no
# machine code compatibility to or from a Tegra. Thor was 10.1 until CUDA 13 renamed it.
gpus:
  - {capability: "5.0", driver: 340, label: GTX 750, names: [GTX 750, Tesla M10]}
  - {capability: "5.2", driver: 346, label: GTX 900, names: [M40, M60, "GTX 9#0"]}
  - {capability: "5.3", driver: 352, label: Jetson TX1, names: [TX1], tegra: true}
  - {capability: "6.0", driver: 367, label: P100, names: [P100, GP100]}
  - {capability: "6.1", driver: 367, label: "P4, P40, GTX 10", names: [P4, P40, GTX 10, "GTX 10##", Titan Xp]}
  - {capability: "6.2", driver: 367, label: Jetson TX2, names: [TX2], tegra: true}
  - {capability: "7.0", driver: 384, label: V100, names: [V100, V100S, GV100, Titan V]}
  - {capability: "7.2", driver: 410, label: Xavier, names: [Xavier], tegra: true}
  - {capability: "7.5", driver: 410, label: "T4, RTX 20",
     names: [T4, T4G, RTX 20, "RTX 20##", GTX 16, "GTX 16##", Titan RTX, "Quadro RTX #000"]}
  - {capability: "8.0", driver: 450, label: "A100, A30", names: [A100, A100X, A800, A30, A30X]}
  - {capability: "8.6", driver: 455, label: "A10, A40, RTX 30",
     names: [A2, A10, A10G, A16, A40, "A#000", "RTX A#000", "RTX A#500", RTX 30, "RTX 30##", RTX 2050, MX570]}
  - {capability: "8.7", driver: 470, label: Orin, names: [Orin], tegra: true}
  - {capability: "8.9", driver: 520, label: "L4, L40S, RTX 40",
     names: [L4, L20, L40, L40S, RTX 40, "RTX 40##", "RTX #000 Ada", "RTX #000 SFF Ada", "RTX #500 Ada", RTX 5880]}
  - {capability: "9.0", driver: 520, label: "H100, H200", names: [H100, H200, H20, H800, GH200]}
  - {capability: "10.0", driver: 570, label: "B200, GB200", names: [B100, B200, GB200]}
  - {capability: "10.3", driver: 575, label: "B300, GB300", names: [B300, GB300]}
  - {capability: "11.0", driver: 570, label: Thor, names: [Thor], tegra: true, formerly: "10.1"}
  - {capability: "12.0", driver: 570, label: RTX 50,
     names: [RTX 50, "RTX 50##", RTX PRO Blackwell, "RTX PRO ####", "RTX PRO #### Blackwell"]}
  - {capability: "12.1", driver: 575, label: GB10, names: [GB10, DGX Spark]}

# Reports of wrong code. They depend on the kernel, so they warn; a recipe's `deny` fails.
advisories:
  - {compilers: [13.2.51], arch: sm_103, report: "Dao-AILab/causal-conv1d#106"}
  - {compilers: [13.2.51, 13.2.78], arch: sm_120, report: "ggml-org/llama.cpp#28581 and #28784"}
  - {compilers: [12.8.93, 13.0.88], arch: sm_90a, report: "fla-org/flash-linear-attention#1262"}
