# What each manylinux and musllinux level allows. The tests compare it with auditwheel's verdicts.
# Levels run from oldest to newest, and each lists only its changes:
#   libraries   that may be left to the system from here on
#   forbidden   symbols that some systems of the level lack; `lifted` ends that
#   versions    for each processor that has the level, the symbol versions that it adds
date: 2026-12-25
source: auditwheel 6.8.1

families: [CXXABI, GCC, GLIBC, GLIBCXX, LIBATOMIC, ZLIB]

manylinux:
  - level: "2.5"
    alias: manylinux1
    libraries:
      libGL.so.1 libICE.so.6 libSM.so.6 libX11.so.6 libXext.so.6 libXrender.so.1 libanl.so.1 libatomic.so.1
      libc.so.6 libdl.so.2 libgcc_s.so.1 libglib-2.0.so.0 libgobject-2.0.so.0 libgthread-2.0.so.0 libm.so.6
      libnsl.so.1 libpthread.so.0 libresolv.so.2 librt.so.1 libstdc++.so.6 libutil.so.1 libz.so.1
    forbidden:
      libc.so.6:
        __cxa_thread_atexit_impl __issignaling __issignalingf __issignalingl pthread_getattr_default_np
        pthread_setattr_default_np
      libm.so.6: __issignaling __issignalingf __issignalingl
      libpthread.so.0: pthread_getattr_default_np pthread_setattr_default_np
      libz.so.1:
        _dist_code _length_code _tr_align _tr_flush_block _tr_init _tr_stored_block _tr_tally adler32_default
        bi_windup crc32_acle crc32_combine_gen crc32_combine_gen64 crc32_combine_op crc32_le_vgfm_16
        crc32_neon crc32_vpmsum crc32_z_default crc_fold_512to32 crc_fold_copy crc_fold_init deflate_copyright
        deflate_medium fill_window flush_pending gzflags inflate_copyright inflate_fast inflate_table
        longest_match slide_hash_sse sse2_slide_hash static_ltree uncompress2 x86_check_features
        x86_cpu_has_pclmul x86_cpu_has_sse2 x86_cpu_has_sse42 z_errmsg z_vstring zcalloc zcfree
    versions:
      i686:
        CXXABI_1.3 CXXABI_1.3.1 GCC_3.0 GCC_3.3 GCC_3.3.1 GCC_3.4 GCC_3.4.2 GCC_4.0.0 GCC_4.2.0 GLIBC_2.0
        GLIBC_2.1 GLIBC_2.1.1 GLIBC_2.1.2 GLIBC_2.1.3 GLIBC_2.2 GLIBC_2.2.1 GLIBC_2.2.2 GLIBC_2.2.3
        GLIBC_2.2.4 GLIBC_2.2.6 GLIBC_2.3 GLIBC_2.3.2 GLIBC_2.3.3 GLIBC_2.3.4 GLIBC_2.4 GLIBC_2.5 GLIBCXX_3.4
        GLIBCXX_3.4.1 GLIBCXX_3.4.2 GLIBCXX_3.4.3 GLIBCXX_3.4.4 GLIBCXX_3.4.5 GLIBCXX_3.4.6 GLIBCXX_3.4.7
        GLIBCXX_3.4.8
      x86_64:
        CXXABI_1.3 CXXABI_1.3.1 GCC_3.0 GCC_3.3 GCC_3.3.1 GCC_3.4 GCC_3.4.2 GCC_3.4.4 GCC_4.0.0 GCC_4.2.0
        GLIBC_2.2.5 GLIBC_2.2.6 GLIBC_2.3 GLIBC_2.3.2 GLIBC_2.3.3 GLIBC_2.3.4 GLIBC_2.4 GLIBC_2.5 GLIBCXX_3.4
        GLIBCXX_3.4.1 GLIBCXX_3.4.2 GLIBCXX_3.4.3 GLIBCXX_3.4.4 GLIBCXX_3.4.5 GLIBCXX_3.4.6 GLIBCXX_3.4.7
        GLIBCXX_3.4.8
  - level: "2.12"
    alias: manylinux2010
    libraries: libexpat.so.1
    versions:
      i686:
        CXXABI_1.3.2 CXXABI_1.3.3 GCC_4.3.0 GCC_4.4.0 GCC_4.5.0 GLIBC_2.6 GLIBC_2.7 GLIBC_2.8 GLIBC_2.9
        GLIBC_2.10 GLIBC_2.11 GLIBC_2.12 GLIBCXX_3.4.9 GLIBCXX_3.4.10 GLIBCXX_3.4.11 GLIBCXX_3.4.12
        GLIBCXX_3.4.13 ZLIB_1.2.0 ZLIB_1.2.0.2 ZLIB_1.2.0.8 ZLIB_1.2.2 ZLIB_1.2.2.3 ZLIB_1.2.2.4
      x86_64:
        CXXABI_1.3.2 CXXABI_1.3.3 GCC_4.3.0 GLIBC_2.6 GLIBC_2.7 GLIBC_2.8 GLIBC_2.9 GLIBC_2.10 GLIBC_2.11
        GLIBC_2.12 GLIBCXX_3.4.9 GLIBCXX_3.4.10 GLIBCXX_3.4.11 GLIBCXX_3.4.12 GLIBCXX_3.4.13 ZLIB_1.2.0
        ZLIB_1.2.0.2 ZLIB_1.2.0.8 ZLIB_1.2.2 ZLIB_1.2.2.3 ZLIB_1.2.2.4
  - level: "2.17"
    alias: manylinux2014
    versions:
      aarch64:
        CXXABI_1.3 CXXABI_1.3.1 CXXABI_1.3.2 CXXABI_1.3.3 CXXABI_1.3.4 CXXABI_1.3.5 CXXABI_1.3.6 CXXABI_1.3.7
        CXXABI_TM_1 GCC_3.0 GCC_3.3 GCC_3.3.1 GCC_3.4 GCC_3.4.2 GCC_3.4.4 GCC_4.0.0 GCC_4.2.0 GCC_4.3.0
        GCC_4.5.0 GCC_4.7.0 GLIBC_2.0 GLIBC_2.17 GLIBC_2.18 GLIBCXX_3.4 GLIBCXX_3.4.1 GLIBCXX_3.4.2
        GLIBCXX_3.4.3 GLIBCXX_3.4.4 GLIBCXX_3.4.5 GLIBCXX_3.4.6 GLIBCXX_3.4.7 GLIBCXX_3.4.8 GLIBCXX_3.4.9
        GLIBCXX_3.4.10 GLIBCXX_3.4.11 GLIBCXX_3.4.12 GLIBCXX_3.4.13 GLIBCXX_3.4.14 GLIBCXX_3.4.15
        GLIBCXX_3.4.16 GLIBCXX_3.4.17 GLIBCXX_3.4.18 GLIBCXX_3.4.19 LIBATOMIC_1.0 ZLIB_1.2.0 ZLIB_1.2.0.2
        ZLIB_1.2.0.8 ZLIB_1.2.2 ZLIB_1.2.2.3 ZLIB_1.2.2.4 ZLIB_1.2.3.3 ZLIB_1.2.3.4 ZLIB_1.2.3.5 ZLIB_1.2.5.1
        ZLIB_1.2.5.2
      armv7l:
        CXXABI_1.3 CXXABI_1.3.1 CXXABI_1.3.2 CXXABI_1.3.3 CXXABI_1.3.4 CXXABI_1.3.5 CXXABI_1.3.6 CXXABI_1.3.7
        CXXABI_ARM_1.3.3 CXXABI_TM_1 GCC_3.0 GCC_3.3 GCC_3.3.1 GCC_3.3.4 GCC_3.4 GCC_3.4.2 GCC_3.5 GCC_4.0.0
        GCC_4.2.0 GCC_4.3.0 GCC_4.7.0 GLIBC_2.0 GLIBC_2.4 GLIBC_2.5 GLIBC_2.6 GLIBC_2.7 GLIBC_2.8 GLIBC_2.9
        GLIBC_2.10 GLIBC_2.11 GLIBC_2.12 GLIBC_2.13 GLIBC_2.14 GLIBC_2.15 GLIBC_2.16 GLIBC_2.17 GLIBCXX_3.4
        GLIBCXX_3.4.1 GLIBCXX_3.4.2 GLIBCXX_3.4.3 GLIBCXX_3.4.4 GLIBCXX_3.4.5 GLIBCXX_3.4.6 GLIBCXX_3.4.7
        GLIBCXX_3.4.8 GLIBCXX_3.4.9 GLIBCXX_3.4.10 GLIBCXX_3.4.11 GLIBCXX_3.4.12 GLIBCXX_3.4.13 GLIBCXX_3.4.14
        GLIBCXX_3.4.15 GLIBCXX_3.4.16 GLIBCXX_3.4.17 GLIBCXX_3.4.18 GLIBCXX_3.4.19 LIBATOMIC_1.0 ZLIB_1.2.0
        ZLIB_1.2.0.2 ZLIB_1.2.0.8 ZLIB_1.2.2 ZLIB_1.2.2.3 ZLIB_1.2.2.4 ZLIB_1.2.3.3 ZLIB_1.2.3.4 ZLIB_1.2.3.5
        ZLIB_1.2.5.1 ZLIB_1.2.5.2
      i686:
        CXXABI_1.3.4 CXXABI_1.3.5 CXXABI_1.3.6 CXXABI_1.3.7 CXXABI_TM_1 GCC_4.7.0 GCC_4.8.0 GLIBC_2.13
        GLIBC_2.14 GLIBC_2.15 GLIBC_2.16 GLIBC_2.17 GLIBCXX_3.4.14 GLIBCXX_3.4.15 GLIBCXX_3.4.16
        GLIBCXX_3.4.17 GLIBCXX_3.4.18 GLIBCXX_3.4.19 LIBATOMIC_1.0 ZLIB_1.2.3.3 ZLIB_1.2.3.4 ZLIB_1.2.3.5
        ZLIB_1.2.5.1 ZLIB_1.2.5.2
      ppc64:
        CXXABI_1.3 CXXABI_1.3.1 CXXABI_1.3.2 CXXABI_1.3.3 CXXABI_1.3.4 CXXABI_1.3.5 CXXABI_1.3.6 CXXABI_1.3.7
        CXXABI_TM_1 GCC_3.0 GCC_3.3 GCC_3.3.1 GCC_3.4 GCC_3.4.2 GCC_3.4.4 GCC_4.0.0 GCC_4.2.0 GCC_4.3.0
        GCC_4.4.0 GCC_4.5.0 GCC_4.7.0 GCC_4.8.0 GLIBC_2.0 GLIBC_2.1 GLIBC_2.1.1 GLIBC_2.1.2 GLIBC_2.1.3
        GLIBC_2.2 GLIBC_2.2.1 GLIBC_2.2.2 GLIBC_2.2.3 GLIBC_2.2.4 GLIBC_2.2.5 GLIBC_2.2.6 GLIBC_2.3
        GLIBC_2.3.2 GLIBC_2.3.3 GLIBC_2.3.4 GLIBC_2.4 GLIBC_2.5 GLIBC_2.6 GLIBC_2.7 GLIBC_2.8 GLIBC_2.9
        GLIBC_2.10 GLIBC_2.11 GLIBC_2.12 GLIBC_2.13 GLIBC_2.14 GLIBC_2.15 GLIBC_2.16 GLIBC_2.17 GLIBCXX_3.4
        GLIBCXX_3.4.1 GLIBCXX_3.4.2 GLIBCXX_3.4.3 GLIBCXX_3.4.4 GLIBCXX_3.4.5 GLIBCXX_3.4.6 GLIBCXX_3.4.7
        GLIBCXX_3.4.8 GLIBCXX_3.4.9 GLIBCXX_3.4.10 GLIBCXX_3.4.11 GLIBCXX_3.4.12 GLIBCXX_3.4.13 GLIBCXX_3.4.14
        GLIBCXX_3.4.15 GLIBCXX_3.4.16 GLIBCXX_3.4.17 GLIBCXX_3.4.18 GLIBCXX_3.4.19 LIBATOMIC_1.0 ZLIB_1.2.0
        ZLIB_1.2.0.2 ZLIB_1.2.0.8 ZLIB_1.2.2 ZLIB_1.2.2.3 ZLIB_1.2.2.4 ZLIB_1.2.3.3 ZLIB_1.2.3.4 ZLIB_1.2.3.5
        ZLIB_1.2.5.1 ZLIB_1.2.5.2
      ppc64le:
        CXXABI_1.3 CXXABI_1.3.1 CXXABI_1.3.2 CXXABI_1.3.3 CXXABI_1.3.4 CXXABI_1.3.5 CXXABI_1.3.6 CXXABI_1.3.7
        CXXABI_LDBL_1.3 CXXABI_TM_1 GCC_3.0 GCC_3.3 GCC_3.3.1 GCC_3.4 GCC_3.4.2 GCC_3.4.4 GCC_4.0.0 GCC_4.2.0
        GCC_4.3.0 GCC_4.7.0 GLIBC_2.0 GLIBC_2.17 GLIBCXX_3.4 GLIBCXX_3.4.1 GLIBCXX_3.4.2 GLIBCXX_3.4.3
        GLIBCXX_3.4.4 GLIBCXX_3.4.5 GLIBCXX_3.4.6 GLIBCXX_3.4.7 GLIBCXX_3.4.8 GLIBCXX_3.4.9 GLIBCXX_3.4.10
        GLIBCXX_3.4.11 GLIBCXX_3.4.12 GLIBCXX_3.4.13 GLIBCXX_3.4.14 GLIBCXX_3.4.15 GLIBCXX_3.4.16
        GLIBCXX_3.4.17 GLIBCXX_3.4.18 GLIBCXX_3.4.19 GLIBCXX_LDBL_3.4 GLIBCXX_LDBL_3.4.7 GLIBCXX_LDBL_3.4.10
        LIBATOMIC_1.0 ZLIB_1.2.0 ZLIB_1.2.0.2 ZLIB_1.2.0.8 ZLIB_1.2.2 ZLIB_1.2.2.3 ZLIB_1.2.2.4 ZLIB_1.2.3.3
        ZLIB_1.2.3.4 ZLIB_1.2.3.5 ZLIB_1.2.5.1 ZLIB_1.2.5.2
      s390x:
        CXXABI_1.3 CXXABI_1.3.1 CXXABI_1.3.2 CXXABI_1.3.3 CXXABI_1.3.4 CXXABI_1.3.5 CXXABI_1.3.6 CXXABI_1.3.7
        CXXABI_LDBL_1.3 CXXABI_TM_1 GCC_3.0 GCC_3.3 GCC_3.3.1 GCC_3.4 GCC_3.4.2 GCC_3.4.4 GCC_4.0.0 GCC_4.1.0
        GCC_4.2.0 GCC_4.3.0 GCC_4.7.0 GLIBC_2.2 GLIBC_2.2.1 GLIBC_2.2.2 GLIBC_2.2.3 GLIBC_2.2.4 GLIBC_2.2.6
        GLIBC_2.3 GLIBC_2.3.2 GLIBC_2.3.3 GLIBC_2.3.4 GLIBC_2.4 GLIBC_2.5 GLIBC_2.6 GLIBC_2.7 GLIBC_2.8
        GLIBC_2.9 GLIBC_2.10 GLIBC_2.11 GLIBC_2.12 GLIBC_2.13 GLIBC_2.14 GLIBC_2.15 GLIBC_2.16 GLIBC_2.17
        GLIBCXX_3.4 GLIBCXX_3.4.1 GLIBCXX_3.4.2 GLIBCXX_3.4.3 GLIBCXX_3.4.4 GLIBCXX_3.4.5 GLIBCXX_3.4.6
        GLIBCXX_3.4.7 GLIBCXX_3.4.8 GLIBCXX_3.4.9 GLIBCXX_3.4.10 GLIBCXX_3.4.11 GLIBCXX_3.4.12 GLIBCXX_3.4.13
        GLIBCXX_3.4.14 GLIBCXX_3.4.15 GLIBCXX_3.4.16 GLIBCXX_3.4.17 GLIBCXX_3.4.18 GLIBCXX_3.4.19
        GLIBCXX_LDBL_3.4 GLIBCXX_LDBL_3.4.7 GLIBCXX_LDBL_3.4.10 ZLIB_1.2.0 ZLIB_1.2.0.2 ZLIB_1.2.0.8
        ZLIB_1.2.2 ZLIB_1.2.2.3 ZLIB_1.2.2.4 ZLIB_1.2.3.3 ZLIB_1.2.3.4 ZLIB_1.2.3.5 ZLIB_1.2.5.1 ZLIB_1.2.5.2
      x86_64:
        CXXABI_1.3.4 CXXABI_1.3.5 CXXABI_1.3.6 CXXABI_1.3.7 CXXABI_TM_1 GCC_4.7.0 GCC_4.8.0 GLIBC_2.13
        GLIBC_2.14 GLIBC_2.15 GLIBC_2.16 GLIBC_2.17 GLIBCXX_3.4.14 GLIBCXX_3.4.15 GLIBCXX_3.4.16
        GLIBCXX_3.4.17 GLIBCXX_3.4.18 GLIBCXX_3.4.19 ZLIB_1.2.3.3 ZLIB_1.2.3.4 ZLIB_1.2.3.5 ZLIB_1.2.5.1
        ZLIB_1.2.5.2
  - level: "2.24"
    libraries: libmvec.so.1
    lifted:
      libc.so.6:
        __cxa_thread_atexit_impl __issignaling __issignalingf __issignalingl pthread_getattr_default_np
        pthread_setattr_default_np
      libm.so.6: __issignaling __issignalingf __issignalingl
      libpthread.so.0: pthread_getattr_default_np pthread_setattr_default_np
    versions:
      aarch64:
        CXXABI_1.3.8 CXXABI_1.3.9 CXXABI_1.3.10 GLIBC_2.22 GLIBC_2.23 GLIBC_2.24 GLIBCXX_3.4.20 GLIBCXX_3.4.21
        GLIBCXX_3.4.22 LIBATOMIC_1.1 LIBATOMIC_1.2
      armv7l:
        CXXABI_1.3.8 CXXABI_1.3.9 CXXABI_1.3.10 GLIBC_2.18 GLIBC_2.22 GLIBC_2.23 GLIBC_2.24 GLIBCXX_3.4.20
        GLIBCXX_3.4.21 GLIBCXX_3.4.22 LIBATOMIC_1.1 LIBATOMIC_1.2
      i686:
        CXXABI_1.3.8 CXXABI_1.3.9 CXXABI_1.3.10 CXXABI_FLOAT128 GLIBC_2.18 GLIBC_2.22 GLIBC_2.23 GLIBC_2.24
        GLIBCXX_3.4.20 GLIBCXX_3.4.21 GLIBCXX_3.4.22 LIBATOMIC_1.1 LIBATOMIC_1.2
      ppc64le:
        CXXABI_1.3.8 CXXABI_1.3.9 CXXABI_1.3.10 GLIBC_2.18 GLIBC_2.22 GLIBC_2.23 GLIBC_2.24 GLIBCXX_3.4.20
        GLIBCXX_3.4.21 GLIBCXX_3.4.22 GLIBCXX_LDBL_3.4.21 LIBATOMIC_1.1 LIBATOMIC_1.2
      s390x:
        CXXABI_1.3.8 CXXABI_1.3.9 CXXABI_1.3.10 GLIBC_2.18 GLIBC_2.19 GLIBC_2.22 GLIBC_2.23 GLIBC_2.24
        GLIBCXX_3.4.20 GLIBCXX_3.4.21 GLIBCXX_3.4.22 GLIBCXX_LDBL_3.4.21 LIBATOMIC_1.0 LIBATOMIC_1.1
        LIBATOMIC_1.2
      x86_64:
        CXXABI_1.3.8 CXXABI_1.3.9 CXXABI_1.3.10 CXXABI_FLOAT128 GLIBC_2.18 GLIBC_2.22 GLIBC_2.23 GLIBC_2.24
        GLIBCXX_3.4.20 GLIBCXX_3.4.21 GLIBCXX_3.4.22 LIBATOMIC_1.0 LIBATOMIC_1.1 LIBATOMIC_1.2
  - level: "2.26"
    versions:
      aarch64: CXXABI_1.3.11 GCC_7.0.0 GLIBC_2.25 GLIBC_2.26 GLIBCXX_3.4.23 GLIBCXX_3.4.24
      armv7l i686 ppc64le s390x:
        CXXABI_1.3.11 GCC_7.0.0 GLIBC_2.25 GLIBC_2.26 GLIBCXX_3.4.23 GLIBCXX_3.4.24 ZLIB_1.2.7.1 ZLIB_1.2.9
      x86_64: GLIBC_2.25 GLIBC_2.26
  - level: "2.27"
    versions:
      aarch64: GLIBC_2.27 ZLIB_1.2.7.1 ZLIB_1.2.9
      armv7l i686 ppc64le s390x: GLIBC_2.27
      x86_64:
        CXXABI_1.3.11 GCC_7.0.0 GLIBC_2.27 GLIBCXX_3.4.23 GLIBCXX_3.4.24 ZLIB_1.2.7.1 ZLIB_1.2.9
  - level: "2.28"
    versions:
      aarch64 armv7l i686 ppc64le s390x x86_64: GLIBC_2.28
  - level: "2.31"
    versions:
      aarch64 armv7l i686 ppc64le s390x x86_64:
        CXXABI_1.3.12 GLIBC_2.29 GLIBC_2.30 GLIBC_2.31 GLIBCXX_3.4.25 GLIBCXX_3.4.26 GLIBCXX_3.4.27
        GLIBCXX_3.4.28
      riscv64:
        CXXABI_1.3 CXXABI_1.3.1 CXXABI_1.3.2 CXXABI_1.3.3 CXXABI_1.3.4 CXXABI_1.3.5 CXXABI_1.3.6 CXXABI_1.3.7
        CXXABI_1.3.8 CXXABI_1.3.9 CXXABI_1.3.10 CXXABI_1.3.11 CXXABI_1.3.12 CXXABI_TM_1 GCC_3.0 GCC_3.3
        GCC_3.3.1 GCC_3.4 GCC_3.4.2 GCC_3.4.4 GCC_4.0.0 GCC_4.2.0 GCC_4.3.0 GCC_4.4.0 GCC_4.5.0 GCC_4.7.0
        GCC_7.0.0 GLIBC_2.0 GLIBC_2.27 GLIBC_2.28 GLIBC_2.29 GLIBC_2.30 GLIBC_2.31 GLIBCXX_3.4 GLIBCXX_3.4.1
        GLIBCXX_3.4.2 GLIBCXX_3.4.3 GLIBCXX_3.4.4 GLIBCXX_3.4.5 GLIBCXX_3.4.6 GLIBCXX_3.4.7 GLIBCXX_3.4.8
        GLIBCXX_3.4.9 GLIBCXX_3.4.10 GLIBCXX_3.4.11 GLIBCXX_3.4.12 GLIBCXX_3.4.13 GLIBCXX_3.4.14
        GLIBCXX_3.4.15 GLIBCXX_3.4.16 GLIBCXX_3.4.17 GLIBCXX_3.4.18 GLIBCXX_3.4.19 GLIBCXX_3.4.20
        GLIBCXX_3.4.21 GLIBCXX_3.4.22 GLIBCXX_3.4.23 GLIBCXX_3.4.24 GLIBCXX_3.4.25 GLIBCXX_3.4.26
        GLIBCXX_3.4.27 GLIBCXX_3.4.28 LIBATOMIC_1.0 LIBATOMIC_1.1 LIBATOMIC_1.2 ZLIB_1.2.0 ZLIB_1.2.0.2
        ZLIB_1.2.0.8 ZLIB_1.2.2 ZLIB_1.2.2.3 ZLIB_1.2.2.4 ZLIB_1.2.3.3 ZLIB_1.2.3.4 ZLIB_1.2.3.5 ZLIB_1.2.5.1
        ZLIB_1.2.5.2 ZLIB_1.2.7.1 ZLIB_1.2.9
  - level: "2.34"
    lifted:
      libz.so.1: uncompress2
    versions:
      aarch64: CXXABI_1.3.13 GCC_11.0 GLIBC_2.32 GLIBC_2.33 GLIBC_2.34 GLIBCXX_3.4.29
      armv7l i686 riscv64 x86_64: CXXABI_1.3.13 GLIBC_2.32 GLIBC_2.33 GLIBC_2.34 GLIBCXX_3.4.29
      ppc64le:
        CXXABI_1.3.13 CXXABI_IEEE128_1.3.13 GLIBC_2.32 GLIBC_2.33 GLIBC_2.34 GLIBCXX_3.4.29
        GLIBCXX_IEEE128_3.4.29 GLIBCXX_LDBL_3.4.29
      s390x: CXXABI_1.3.13 GLIBC_2.32 GLIBC_2.33 GLIBC_2.34 GLIBCXX_3.4.29 GLIBCXX_LDBL_3.4.29
  - level: "2.35"
    versions:
      aarch64 armv7l riscv64 s390x: GLIBC_2.35 GLIBCXX_3.4.30
      i686 x86_64: GCC_12.0.0 GLIBC_2.35 GLIBCXX_3.4.30
      ppc64le: GLIBC_2.35 GLIBCXX_3.4.30 GLIBCXX_IEEE128_3.4.30
  - level: "2.36"
    lifted:
      libz.so.1:
        bi_windup crc_fold_512to32 crc_fold_copy crc_fold_init deflate_medium fill_window flush_pending
        longest_match slide_hash_sse static_ltree x86_check_features x86_cpu_has_pclmul x86_cpu_has_sse2
        x86_cpu_has_sse42
    versions:
      aarch64 armv7l ppc64le s390x x86_64: GLIBC_2.36 GLIBC_ABI_DT_RELR
      i686: GLIBC_2.36 GLIBC_ABI_DT_RELR ZLIB_1.2.12
      loongarch64:
        CXXABI_1.3 CXXABI_1.3.1 CXXABI_1.3.2 CXXABI_1.3.3 CXXABI_1.3.4 CXXABI_1.3.5 CXXABI_1.3.6 CXXABI_1.3.7
        CXXABI_1.3.8 CXXABI_1.3.9 CXXABI_1.3.10 CXXABI_1.3.11 CXXABI_1.3.12 CXXABI_1.3.13 CXXABI_TM_1 GCC_3.0
        GCC_3.3 GCC_3.3.1 GCC_3.4 GCC_3.4.2 GCC_3.4.4 GCC_4.0.0 GCC_4.2.0 GCC_4.3.0 GCC_4.4.0 GCC_4.5.0
        GCC_4.7.0 GCC_7.0.0 GLIBC_2.0 GLIBC_2.36 GLIBC_ABI_DT_RELR GLIBCXX_3.4 GLIBCXX_3.4.1 GLIBCXX_3.4.2
        GLIBCXX_3.4.3 GLIBCXX_3.4.4 GLIBCXX_3.4.5 GLIBCXX_3.4.6 GLIBCXX_3.4.7 GLIBCXX_3.4.8 GLIBCXX_3.4.9
        GLIBCXX_3.4.10 GLIBCXX_3.4.11 GLIBCXX_3.4.12 GLIBCXX_3.4.13 GLIBCXX_3.4.14 GLIBCXX_3.4.15
        GLIBCXX_3.4.16 GLIBCXX_3.4.17 GLIBCXX_3.4.18 GLIBCXX_3.4.19 GLIBCXX_3.4.20 GLIBCXX_3.4.21
        GLIBCXX_3.4.22 GLIBCXX_3.4.23 GLIBCXX_3.4.24 GLIBCXX_3.4.25 GLIBCXX_3.4.26 GLIBCXX_3.4.27
        GLIBCXX_3.4.28 GLIBCXX_3.4.29 GLIBCXX_3.4.30 LIBATOMIC_1.0 LIBATOMIC_1.1 LIBATOMIC_1.2 ZLIB_1.2.0
        ZLIB_1.2.0.2 ZLIB_1.2.0.8 ZLIB_1.2.2 ZLIB_1.2.2.3 ZLIB_1.2.2.4 ZLIB_1.2.3.3 ZLIB_1.2.3.4 ZLIB_1.2.3.5
        ZLIB_1.2.5.1 ZLIB_1.2.5.2 ZLIB_1.2.7.1 ZLIB_1.2.9
      riscv64: GLIBC_2.36
  - level: "2.37"
    lifted:
      libz.so.1: crc32_combine_gen crc32_combine_gen64 crc32_combine_op
    versions:
      aarch64 loongarch64 ppc64le s390x x86_64: ZLIB_1.2.12
      armv7l riscv64: GLIBC_2.37 ZLIB_1.2.12
      i686: GLIBC_2.37
  - level: "2.38"
    versions:
      aarch64 armv7l i686 loongarch64 ppc64le s390x x86_64: GLIBC_2.38
      riscv64: GLIBC_2.38 GLIBC_ABI_DT_RELR
  - level: "2.39"
    versions:
      aarch64:
        CXXABI_1.3.14 CXXABI_1.3.15 GCC_13.0.0 GCC_14.0 GCC_14.0.0 GLIBC_2.39 GLIBCXX_3.4.31 GLIBCXX_3.4.32
        GLIBCXX_3.4.33
      armv7l riscv64:
        CXXABI_1.3.14 CXXABI_1.3.15 GCC_14.0.0 GLIBC_2.39 GLIBCXX_3.4.31 GLIBCXX_3.4.32 GLIBCXX_3.4.33
      i686 x86_64:
        CXXABI_1.3.14 CXXABI_1.3.15 GCC_13.0.0 GCC_14.0.0 GLIBC_2.39 GLIBCXX_3.4.31 GLIBCXX_3.4.32
        GLIBCXX_3.4.33
      loongarch64: CXXABI_1.3.14 CXXABI_1.3.15 GCC_14.0.0 GLIBC_2.39 GLIBCXX_3.4.31 GLIBCXX_3.4.32
      ppc64le:
        CXXABI_1.3.14 CXXABI_1.3.15 GCC_14.0.0 GLIBC_2.39 GLIBCXX_3.4.31 GLIBCXX_3.4.32 GLIBCXX_3.4.33
        GLIBCXX_IEEE128_3.4.31 GLIBCXX_LDBL_3.4.31
      s390x:
        CXXABI_1.3.14 CXXABI_1.3.15 GCC_14.0.0 GLIBC_2.39 GLIBCXX_3.4.31 GLIBCXX_3.4.32 GLIBCXX_3.4.33
        GLIBCXX_LDBL_3.4.31
  - level: "2.40"
    versions:
      aarch64 armv7l i686 ppc64le riscv64 s390x x86_64: GLIBC_2.40
      loongarch64: GLIBC_2.40 GLIBCXX_3.4.33
  - level: "2.41"
    versions:
      aarch64 armv7l i686 loongarch64 ppc64le riscv64 s390x x86_64: GLIBC_2.41

musllinux:
  - level: "1.1"
    libraries: libc.so libz.so.1
    forbidden:
      libz.so.1:
        _dist_code _length_code _tr_align _tr_flush_block _tr_init _tr_stored_block _tr_tally bi_windup
        crc32_vpmsum crc_fold_512to32 crc_fold_copy crc_fold_init deflate_copyright deflate_medium fill_window
        flush_pending gzflags inflate_copyright inflate_fast inflate_table longest_match slide_hash_sse
        static_ltree uncompress2 x86_check_features x86_cpu_has_pclmul x86_cpu_has_sse2 x86_cpu_has_sse42
        z_errmsg zcalloc zcfree
    versions:
      aarch64 armv7l i686 ppc64le riscv64 s390x x86_64: ""
  - level: "1.2"
    versions:
      aarch64 armv7l i686 loongarch64 ppc64le riscv64 s390x x86_64: ""
