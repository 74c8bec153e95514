.PHONY: check lint lint-options

# check needs: dejagnu tcllib libcmocka-dev gfortran python3-yaml
check: all $(BUILD)/command-libraries ## run the tests, or only TESTS="a.exp b.exp"
	@testsuite/run-tests $(GCC) $(BUILD) $(TESTS)

$(BUILD)/command-libraries: FORCE
	@$(call update,echo '$(LDFLAGS) $(TUNER_LIBS) $(COMMAND_LIBS)')

# lint needs: git clang-format clang-tidy shellcheck flake8 mypy libcmocka-dev
lint: all ## run the linters
	+@scripts/lint

lint-options: $(BUILD)/generated/commands.def $(BUILD)/generated/exports.def
	@echo "C_OPTIONS='$(C_OPTIONS) $(CPPFLAGS)' CXX_OPTIONS='$(CXX_OPTIONS) $(CPPFLAGS)'"

CORPUS_PYTHON = PYTHONPATH=scripts STATICPROF=$(BUILD)/staticprof /usr/bin/python3
.PHONY: bench-counts check-matrix bench-counting

# check needs: valgrind linux-perf
# bench-counts needs: python3 python3-numpy valgrind linux-perf
bench-counts: all ## hold the counts of gcov, Callgrind and perf against ours, for docs/benchmarks.md
	@$(call corpus,bench.counts)

# check-matrix needs: python3 python3-numpy binutils lld
check-matrix: all ## run three real programs with each instrument, linked in nine ways
	@$(CORPUS_PYTHON) -m corpus.matrix

# bench-counting needs: python3 valgrind
bench-counting: all ## time edge counting against -fprofile-arcs
	@$(CORPUS_PYTHON) -m bench.counting $(BENCH_OPTIONS)
