# One program for a GPU and for the emulator, with an installed cuguard:
#
#   export PKG_CONFIG_PATH=<prefix>/lib/pkgconfig
#   make              scale, checked, for a GPU
#   make RELEASE=1    the same without the checks
#   make check        builds scale_emulated and runs it, with no GPU and no nvcc

NVCC ?= nvcc
NVCCFLAGS += -std=c++17 -O2 $(if $(RELEASE),-DNDEBUG)
CUGUARD_NVCC := $(shell pkg-config --variable=cuguard_nvcc cuguard)

scale: scale.cu
	$(NVCC) $(NVCCFLAGS) $(shell pkg-config --cflags cuguard) $< $(shell pkg-config --libs cuguard) -o $@

scale_emulated: scale.cu
	$(CUGUARD_NVCC) $(NVCCFLAGS) $< -o $@

check: scale_emulated
	./scale_emulated

clean:
	rm -f scale scale_emulated

.PHONY: check clean
