# Who supplies which DLL, as globs of names in lower case.
date: 2026-12-31

# Part of Windows 10, and of Windows Server with its desktop.
system: [api-ms-win-*, ext-ms-*, ucrtbase, msvcrt, ntdll, kernel32, kernelbase, activeds, advapi32, authz, avicap32, avifil32, avrt,
         bcrypt, bcryptprimitives, bluetoothapis, cabinet, cfgmgr32, combase, comctl32, comdlg32, coremessaging, credui, crypt32, cryptbase,
         cryptui, d2d1, d3d9, d3d10, d3d10_1, d3d11, d3d12, d3dcompiler_47, dbgeng, dbghelp, dcomp, dhcpcsvc, dinput8, directml, dnsapi,
         dsound, dwmapi, dwrite, dxcore, dxgi, dxva2, esent, evr, fwpuclnt, gdi32, gdiplus, glu32, hid, httpapi, icu, icuin, icuuc, imagehlp,
         imm32, iphlpapi, ksuser, ktmw32, logoncli, mf, mfplat, mfreadwrite, mmdevapi, mpr, msacm32, mscms, mscoree, msi, msimg32, msvfw32,
         mswsock, ncrypt, netapi32, netutils, normaliz, ntdsapi, odbc32, odbccp32, ole32, oleacc, oleaut32, opengl32, pdh, powrprof,
         propsys, psapi, rpcrt4, rstrtmgr, secur32, sechost, setupapi, shcore, shell32, shfolder, shlwapi, sspicli, synchronization, tbs, tdh,
         uiautomationcore, urlmon, user32, userenv, usp10, uxtheme, version, virtdisk, wer, wevtapi, windowscodecs, winhttp, wininet, winmm,
         winscard, winspool.drv, wintrust, winusb, wlanapi, wldap32, ws2_32, wsock32, wtsapi32, xinput1_4, xinput9_1_0, xmllite,
         aclui, bthprops.cpl, clusapi, credssp, cscapi, d3d11on12, ddraw, dssenh, fltlib, iscsidsc, loadperf, lz32, mapi32, mfcore, mfplay,
         msctf, msdmo, newdev, oledlg, query, rasapi32, resutils, samcli, sensapi, sfc, snmpapi, srvcli, tapi32, vssapi, webservices,
         windows.*, winbio, wkscli]

# Python's installer puts these beside it.
python: [python3*, vcruntime140, vcruntime140_1]

# Microsoft's Visual C++ Redistributable, which most machines have.
redistributable: [msvcp140, msvcp140_1, msvcp140_2, msvcp140_atomic_wait, msvcp140_codecvt_ids, vcomp140, concrt140, vccorlib140, vcamp140,
                  vcruntime140_threads, mfc140, mfc140u]

# Installed with a GPU's driver. Never ship one of NVIDIA's.
driver: [nvcuda, nvml, nvapi64, nvcuvid, nvencodeapi64, nvofapi64, nvoptix]
other_drivers: [amdhip64*, amd_comgr*, opencl, vulkan-1, ze_loader]

torch: [torch, torch_*, c10*, caffe2*, shm, fbgemm, asmjit]

# Supplied by nvidia-* wheels or the toolkit.
toolkit: [cudart64_*, cublas*64_*, nvblas64_*, cufft*64_*, curand64_*, cusolver*64_*, cusparse64_*, cusparselt, nvrtc*64_*, nvjitlink_*,
          nvfatbin_*, nvjpeg64_*, nvjpeg2k_*, npp*64_*, cupti64_*, nvtoolsext64_*, nvvm64_*, cudnn*64_*, cutensor*, cudss64_*, nvcomp*,
          nvinfer*, nvonnxparser*]

rocm: [hip*, libhip*, roc*, miopen]
