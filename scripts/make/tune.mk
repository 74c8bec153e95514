# libraries: libcsv-dev:csv.h
# tuner libraries: libsvm-dev:libsvm/svm.h liblapacke-dev:lapacke.h libopenblas-dev:cblas.h
COMMAND_LIBS += -lcsv -fopenmp

# `staticprof tune` is a program of its own. Linked into the command, its libraries would slow every
# start, and OpenBLAS would start threads that spin.
TUNER_LIBS = -lsvm -llapacke -lopenblas
all: $(BUILD)/staticprof-tune
$(BUILD)/staticprof-tune: $(TUNER_OBJECTS) \
		$(filter-out %/main.c.o,$(call objects_of,plugin/cli/*.c)) $(BUILD)/libcore.a
	$(CC) $(LDFLAGS) $^ $(TUNER_LIBS) $(COMMAND_LIBS) -o $@

$(BUILD)/objects/tune/%.o: C_OPTIONS += -fopenmp
$(BUILD)/objects/tune/tile.c.o: C_OPTIONS += -ffp-contract=fast

# check needs: parallel linux-perf libsvm-tools python3-numpy

DEFAULT_FILES = $(sort $(wildcard scripts/tune/suite/*))
$(BUILD)/objects/tune/defaults.c.o: $(DEFAULT_FILES)
$(BUILD)/objects/tune/defaults.c.o lint-options: $(BUILD)/generated/defaults.def
$(BUILD)/generated/defaults.def: FORCE
	@$(call update,printf 'DEFAULT("%s")\n' $(notdir $(DEFAULT_FILES)))

.PHONY: bench-kernel
# bench-kernel needs: python3-numpy python3-scipy
bench-kernel: all $(BUILD)/bench-kernel.so ## time the graph kernel against its definition and numpy
	@OPENBLAS_NUM_THREADS=1 $(CORPUS_PYTHON) -m bench.kernel $(abspath $(BUILD)/bench-kernel.so)

$(BUILD)/bench-kernel.so: scripts/bench/kernel_entry.c $(BUILD)/libcore.a
	$(CC) -shared $(C_OPTIONS) $(WARNINGS) $(CFLAGS) $^ -fopenmp -lm -o $@

.PHONY: tune-table bench-tune tune-paper-table
# tune-table needs: clang python3 linux-perf binutils
tune-table: all ## measure the table that `staticprof tune` has built in, on this machine
	$(CORPUS_PYTHON) -m tune.table $(abspath $(BUILD)/staticprof scripts/tune/suite/timings.jsonl)

# bench-tune needs: clang python3 linux-perf binutils
bench-tune: all ## score `staticprof tune predict` on numerical programs that it has not learnt from
	$(CORPUS_PYTHON) -m tune.table --held-out --rounds 8 \
		$(abspath $(BUILD)/staticprof $(BUILD)/held-out.jsonl)
	$(BUILD)/staticprof tune evaluate --test $(BUILD)/held-out.jsonl --method combined \
		--rival 'gcc -O3 -march=native' --per-program

# tune-paper-table needs: clang python3 valgrind
tune-paper-table: all ## measure the default suite under the paper's space, with counters
	/usr/bin/python3 scripts/bench/tune_counters.py >$(BUILD)/tune-counters.csv
	GOMP_SPINCOUNT=3000 $(BUILD)/staticprof tune measure --work .cache/tune-paper --gcc $(GCC) \
		--counters $(BUILD)/tune-counters.csv -o scripts/tune/paper-timings.jsonl
