# check needs: chromium chromium-driver graphviz lcov valgrind lld python3

# The page's files become one HTML text, which page.c includes as a list of bytes. Tabs come after
# the scripts that they use.
page_files = $(sort $(wildcard plugin/view/page/*.$1)) $(sort $(wildcard plugin/view/page/tabs/*.$1))

$(BUILD)/generated/page.inc: FORCE
	@$(call update,{ cat plugin/view/page/page.html && \
		echo '<style>' && cat $(call page_files,css) && echo '</style>' && \
		echo '<script>"use strict";' && cat $(call page_files,js) && echo '</script>'; } | \
		od -An -v -tu1 | sed 's/[0-9][0-9]*/&$(page_comma)/g')
page_comma = ,

$(BUILD)/objects/view/page.c.o lint-options: $(BUILD)/generated/page.inc

# bench-page needs: chromium chromium-driver python3-selenium graphviz
.PHONY: bench-page
bench-page: all ## time the HTML page of 10,000 functions, or of INPUTS, and Graphviz on its CFGs
	@$(CORPUS_PYTHON) -m bench.page $(INPUTS)

# check-firefox needs: dejagnu tcllib firefox-esr
.PHONY: check-firefox
check-firefox: all ## run the page's tests in Firefox
	@TEST_BROWSER=firefox testsuite/run-tests $(GCC) $(BUILD) page.exp flame.exp

# picture needs: chromium dpkg-dev
.PHONY: picture
picture: all ## make docs/page.png from the page of a fresh build of Lua
	@GCC='$(GCC)' scripts/picture $(BUILD) docs/page.png
