# libraries: libcsv-dev:csv.h libsvm-dev:libsvm/svm.h liblapacke-dev:lapacke.h libopenblas-dev:cblas.h
# The last three are loaded only when a model is trained: see plugin/tune/libraries.c.
COMMAND_LIBS += -lcsv -fopenmp -ldl

$(BUILD)/objects/tune/%.o: C_OPTIONS += -fopenmp
$(BUILD)/objects/tune/tile.c.o: C_OPTIONS += -ffp-contract=fast

# check needs: parallel libsvm-tools python3-numpy

.PHONY: bench-kernel
# bench-kernel needs: python3-numpy python3-scipy
bench-kernel: all $(BUILD)/bench-kernel.so ## time the graph kernel against its definition and numpy
	@OPENBLAS_NUM_THREADS=1 $(CORPUS_PYTHON) -m bench.kernel $(abspath $(BUILD)/bench-kernel.so)

$(BUILD)/bench-kernel.so: scripts/bench/kernel_entry.c $(BUILD)/libcore.a
	$(CC) -shared $(C_OPTIONS) $(WARNINGS) $(CFLAGS) $^ -fopenmp -lm -o $@

