.PHONY: bench-assume

# bench-assume needs: python3 python3-numpy
bench-assume: all ## score two libraries and a server with and without their assumptions files
	@$(call corpus,bench.assumptions)
