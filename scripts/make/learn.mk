$(BUILD)/objects/format/model.c.o: plugin/estimate/learned/default.model

# OPTIONS="lz4 jq" takes only those programs, and OPTIONS="--level 0" another -O level.
corpus = STATICPROF=$(BUILD)/staticprof PYTHONPATH=scripts /usr/bin/python3 -B -m $1 \
	--gcc $(GCC) $(OPTIONS)

.PHONY: accuracy model study bench-stability bench-apply

# accuracy needs: python3-numpy python3-matplotlib
accuracy: all ## build and run the corpus, and score every estimator for docs/accuracy.md
	@$(call corpus,corpus.accuracy)

# check needs: python3-numpy python3-xgboost
# model needs: python3-numpy python3-xgboost
model: all ## train the built-in model on the corpus
	@$(call corpus,corpus.model)
	@$(MAKE) -s all

# study needs: python3-numpy python3-xgboost python3-matplotlib
study: all ## cross-validate each stage of the learned estimator
	@$(call corpus,corpus.study)

# bench-apply needs: python3-numpy python3-matplotlib valgrind pkg-config
bench-apply: all ## measure size against speed with hotness files, for docs/apply.md
	@$(call corpus,bench.apply)

# bench-stability needs: python3-numpy valgrind
bench-stability: all ## score how little harmless edits of corpus programs move the estimate
	@$(CORPUS_PYTHON) -m bench.stability $(OPTIONS)
