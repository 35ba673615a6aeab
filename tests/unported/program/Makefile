# A Makefile that knows nothing of cuguard.
NVCC = nvcc
FLAGS = -std=c++14 -O3 -gencode arch=compute_75,code=sm_75 --use_fast_math -lineinfo -Xptxas -v \
        -Xcompiler -Wall,-Wextra -Iinclude -DFACTOR=2 -MMD -MP

app: main.o link.o libsolver.a
	$(NVCC) -o $@ main.o link.o -L. -lsolver -lcudart -lcuda
link.o: main.o libsolver.a
	$(NVCC) -dlink -o $@ $^
libsolver.a: solver/fill.o solver/sum.o solver/devices.o
	$(NVCC) -lib -o $@ $^
%.o: %.cu
	$(NVCC) $(FLAGS) -dc $< -o $@
%.o: %.cpp
	$(NVCC) $(FLAGS) -c $< -o $@
%.o: %.c
	$(NVCC) $(FLAGS) -c $< -o $@

-include $(wildcard *.d solver/*.d)
