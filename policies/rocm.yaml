# AMD's GPUs, from LLVM's guide to its AMDGPU target and ROCm's release notes. None was tried.
# A recipe's `tables:` key takes the same two lists.
date: 2026-12-31

# `names` are matched as in cuda.yaml. `features` are the modes that the GPU is in unless its user changes them.
amd_gpus:
  - {processor: gfx900, label: "MI25, RX Vega", names: [MI25, Vega 56, Vega 64], features: [xnack-]}
  - {processor: gfx906, label: "MI50, Radeon VII", names: [MI50, MI60, Radeon VII], features: [xnack-]}
  - {processor: gfx908, label: MI100, names: [MI100], features: [sramecc+, xnack-]}
  - {processor: gfx90a, label: "MI210, MI250", names: [MI200, MI210, MI250, MI250X], features: [sramecc+, xnack-]}
  - {processor: gfx942, label: "MI300, MI325", names: [MI300, MI300A, MI300X, MI308X, MI325, MI325X], features: [sramecc+, xnack-]}
  - {processor: gfx950, label: "MI350, MI355", names: [MI350, MI350X, MI355, MI355X], features: [sramecc+, xnack-]}
  - {processor: gfx1010, label: "RX 5600, RX 5700", names: [RX 5600, RX 5700]}
  - {processor: gfx1012, label: RX 5500, names: [RX 5500]}
  - {processor: gfx1030, label: "RX 6800, RX 6900", names: [RX 6800, RX 6900, RX 6950, W6800, V620]}
  - {processor: gfx1031, label: RX 6700, names: [RX 6700, RX 6750]}
  - {processor: gfx1032, label: RX 6600, names: [RX 6600, RX 6650]}
  - {processor: gfx1100, label: RX 7900, names: [RX 7900, W7800, W7900]}
  - {processor: gfx1101, label: "RX 7700, RX 7800", names: [RX 7700, RX 7800, W7700, V710]}
  - {processor: gfx1102, label: RX 7600, names: [RX 7600, RX 7600S, RX 7700S]}
  - {processor: gfx1103, label: Radeon 780M, names: [760M, 780M]}
  - {processor: gfx1150, label: Radeon 890M, names: [880M, 890M]}
  - {processor: gfx1151, label: Ryzen AI Max, names: [Ryzen AI Max, Ryzen AI Max+, Strix Halo, 8060S]}
  - {processor: gfx1200, label: RX 9060, names: [RX 9060]}
  - {processor: gfx1201, label: RX 9070, names: [RX 9070, R9700]}

# Targets that serve several processors, as globs. SPIR-V is compiled as it is loaded.
amd_generics:
  - {target: gfx9-generic, serves: ["gfx90[02469c]"]}
  - {target: gfx9-4-generic, serves: [gfx942, gfx950]}
  - {target: gfx10-1-generic, serves: ["gfx101[0-3]"]}
  - {target: gfx10-3-generic, serves: ["gfx103[0-6]"]}
  - {target: gfx11-generic, serves: ["gfx110[0-3]", "gfx115[0-3]"]}
  - {target: gfx12-generic, serves: [gfx1200, gfx1201]}
  - {target: amdgcnspirv, serves: ["*"]}
