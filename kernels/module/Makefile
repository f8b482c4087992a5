# Builds a Python package, native/, whose module holds the kernels. Run it from kernels/.
config = $(shell python -c "import sysconfig; print(sysconfig.get_config_var('$(1)'))")
SUFFIX ?= $(call config,EXT_SUFFIX)

native/about$(SUFFIX): about.o abi.o convolution.o stencil.o
	mkdir -p native
	echo '"""Built for $(RELCTL_TAG)."""' >native/__init__.py
	$(CXX) -shared -s $^ -L$(CUDA_HOME)/lib64 -lcudart_static -ldl -lpthread -lrt -o $@

about.o: module/about.c
	$(CC) -fPIC -O2 -DPy_LIMITED_API=0x03090000 -I$(call config,INCLUDEPY) -c $< -o $@

%.o: csrc/%.cpp
	$(CXX) -fPIC -O2 -c $< -o $@

%.o: csrc/%.cu
	$(CUDACXX) -Xcompiler=-fPIC -O3 $(RELCTL_GENCODE) -c $< -o $@
