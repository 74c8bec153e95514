.PHONY: demo demo-lua

# Where nothing is built yet, the demo waits neither for the optimiser nor for the tuner.
QUICK_BUILD = $(if $(wildcard $(BUILD)/staticprof),,$(BUILD)/quick)

demo: $(if $(QUICK_BUILD),,all) ## show a hot spot, a hidden quadratic and its diff
ifneq ($(QUICK_BUILD),)
	@echo 'Building an unoptimised staticprof for the demo. Plain make builds the one to use.'
	@$(MAKE) -s BUILD=$(QUICK_BUILD) CFLAGS=-O0 CXXFLAGS=-O0 WITHOUT_TUNER=yes \
		$(QUICK_BUILD)/staticprof $(QUICK_BUILD)/staticprof.so
endif
	@GCC='$(GCC)' scripts/demo spell $(or $(QUICK_BUILD),$(BUILD))

# demo-lua needs: dpkg-dev libtool-bin
demo-lua: all ## fetch Debian's Lua, build it by its own makefile and profile it
	@GCC='$(GCC)' scripts/demo lua $(BUILD)
