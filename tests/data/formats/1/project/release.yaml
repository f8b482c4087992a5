version: 1
machines: [x86_64]
cores:
  cpu:
    sources: [csrc/*.c]
    c_flags: [-O2]
    library: libdemo.so
    dest: demo/lib/{tag}
    abi: 3
