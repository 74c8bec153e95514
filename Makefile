# make [GCC=gcc-11 BUILD=DIR] builds the plugin, the command and the runtime. It installs nothing:
# scripts/bootstrap does. `make help` lists the targets.

GCC ?= gcc
BUILD ?= build

# Tests and benchmarks neither take answers from the command's cache nor leave any there.
export STATICPROF_CACHE_MIB = 0

# The plugin runs inside $(GCC), so it is built by the machine's own compilers against the headers
# of $(GCC). The runtime runs inside the programs that $(GCC) makes, so $(GCC) builds it.
CFLAGS ?= -O2 -g
CXXFLAGS ?= -O2 -g
RUNTIME_CFLAGS ?= -O2 -g
NM ?= nm
OBJCOPY ?= objcopy
WARNINGS = -Wall -Wextra $(WERROR)
GCC_PLUGIN_DIR := $(shell $(GCC) -print-file-name=plugin 2>/dev/null)
C_OPTIONS = -std=c11 -D_GNU_SOURCE -Iplugin -I$(BUILD)/generated -fPIC -fno-semantic-interposition
CXX_OPTIONS = -std=gnu++14 -Iplugin -isystem $(GCC_PLUGIN_DIR)/include -fPIC -fno-rtti \
	-fno-exceptions
# libraries: libjansson-dev:jansson.h libyajl-dev:yajl/yajl_parse.h libelf-dev:gelf.h libdw-dev:elfutils/libdwfl.h libzstd-dev:zstd.h libgmp-dev:gmp.h
PLUGIN_LIBS = -ljansson -lzstd -lm
COMMAND_LIBS = -ljansson -lyajl -lzstd -ldw -lelf -lm

objects_of = $(patsubst plugin/%,$(BUILD)/objects/%.o,$(sort $(wildcard $1)))
CORE_OBJECTS = $(filter-out $(PLUGIN_OBJECTS) $(COMMAND_OBJECTS) $(TUNER_OBJECTS) \
	$(RUNTIME_OBJECTS) $(if $(WITHOUT_TUNER),$(NUMERICAL_OBJECTS)), \
	$(call objects_of,plugin/*/*.c plugin/*/*/*.c))
PLUGIN_OBJECTS = $(call objects_of,plugin/gcc/*.c plugin/gcc/*.cc)
COMMAND_OBJECTS = $(call objects_of,plugin/cli/*.c plugin/cli/commands/*.c)
TUNER_OBJECTS = $(call objects_of,plugin/cli/tune/*.c)
NUMERICAL_OBJECTS = $(call objects_of,plugin/tune/matrix.c plugin/tune/svr.c)
RUNTIME_OBJECTS = $(call objects_of,plugin/runtime/*.c)
OBJECTS = $(CORE_OBJECTS) $(PLUGIN_OBJECTS) $(COMMAND_OBJECTS) $(TUNER_OBJECTS) $(RUNTIME_OBJECTS)

# Only instrumented programs need the runtime, and it needs a POSIX C library, which a cross
# compiler may lack.
HAS_LIBC := $(shell $(GCC) -E -include sys/mman.h -xc - </dev/null >/dev/null 2>&1 && echo yes)
RUNTIME_FILES = libstaticprof-rt.a staticprof.specs
LIBRARY_FILES = $(addprefix $(BUILD)/,staticprof.so $(if $(HAS_LIBC),$(RUNTIME_FILES)))

.PHONY: all clean help requirements FORCE
.DELETE_ON_ERROR:

all: $(LIBRARY_FILES) $(BUILD)/staticprof ## build the plugin, the command and the runtime
ifndef HAS_LIBC
	@rm -f $(addprefix $(BUILD)/,$(RUNTIME_FILES))
	@echo '$(GCC) has no POSIX C library, so --instrument is left out. Estimates need none.'
endif

clean: ## remove what was built
	$(if $(filter $(abspath $(BUILD))/%,$(CURDIR)/),$(error '$(BUILD)' holds the source; it is kept))
	rm -rf $(BUILD)

help: ## list the targets
	@sed -n 's/^\([a-z-]*\):.*## /\1|/p' $(filter-out %.d,$(MAKEFILE_LIST)) | sort | \
		awk -F'|' '{ printf "%-16s %s\n", $$1, $$2 }'

requirements:
	@GCC='$(GCC)' CC='$(CC)' CXX='$(CXX)' scripts/packages check

# Rewrites its target only if the text differs, so that nothing is rebuilt without cause.
update = mkdir -p $(@D) && $1 >$@.new && { cmp -s $@.new $@ && rm $@.new || mv $@.new $@; }

$(BUILD)/settings: FORCE | requirements
	@$(call update,echo '$(GCC_PLUGIN_DIR) $(CC) $(CXX) $(CFLAGS) $(CXXFLAGS) $(RUNTIME_CFLAGS)' | \
		cat - $(GCC_PLUGIN_DIR)/include/plugin-version.h)

# Each file of cli/commands is a command, and each of view/exports an export.
names_in = $(basename $(notdir $(sort $(wildcard plugin/$1/*.c))))
$(BUILD)/generated/commands.def: FORCE
	@$(call update,printf 'COMMAND(%s)\n' $(call names_in,cli/commands))
$(BUILD)/generated/exports.def: FORCE
	@$(call update,printf 'EXPORT(%s)\n' $(call names_in,view/exports))
$(COMMAND_OBJECTS): | $(BUILD)/generated/commands.def $(BUILD)/generated/exports.def

$(BUILD)/objects/%.c.o: plugin/%.c $(BUILD)/settings
	@mkdir -p $(@D)
	$(CC) $(C_OPTIONS) $(WARNINGS) $(CPPFLAGS) $(CFLAGS) -MMD -MP -c $< -o $@

# GCC would clear each small allocation with a string instruction, which is slow to start.
$(BUILD)/objects/base/arena.c.o: C_OPTIONS += -fno-builtin-memset

# References to GCC's own symbols are made weak. Another version of GCC, which lacks some, can then
# load the plugin and be told how to rebuild it, where it would print only "undefined symbol".
$(BUILD)/gcc-symbols: $(BUILD)/settings
	$(NM) --dynamic --defined-only --format=posix $$($(GCC) -print-prog-name=cc1) | cut -d' ' -f1 >$@

$(BUILD)/objects/%.cc.o: plugin/%.cc $(BUILD)/gcc-symbols
	@mkdir -p $(@D)
	$(CXX) $(CXX_OPTIONS) $(WARNINGS) $(CPPFLAGS) $(CXXFLAGS) -MMD -MP -c $< -o $@
	$(OBJCOPY) --weaken-symbols=$(BUILD)/gcc-symbols $@

$(RUNTIME_OBJECTS): $(BUILD)/objects/%.c.o: plugin/%.c $(BUILD)/settings
	@mkdir -p $(@D)
	$(GCC) -std=c11 -D_GNU_SOURCE -Iplugin -fPIC $(WARNINGS) $(RUNTIME_CFLAGS) -MMD -MP -c $< -o $@

# From an archive, the plugin takes only what it uses.
$(BUILD)/libcore.a: $(CORE_OBJECTS)
	@rm -f $@
	$(AR) qcs $@ $^

$(BUILD)/staticprof.so: $(PLUGIN_OBJECTS) $(BUILD)/libcore.a plugin/gcc/exports.map
	$(CXX) -shared $(LDFLAGS) -Wl,--as-needed -Wl,--version-script=plugin/gcc/exports.map \
		$(filter-out %.map,$^) $(PLUGIN_LIBS) -o $@

$(BUILD)/staticprof: $(COMMAND_OBJECTS) $(BUILD)/libcore.a
	$(CC) $(LDFLAGS) $^ $(COMMAND_LIBS) -o $@

$(BUILD)/libstaticprof-rt.a: $(RUNTIME_OBJECTS)
	@rm -f $@
	$(shell $(GCC) -print-prog-name=ar) qcs $@ $^

$(BUILD)/staticprof.specs: plugin/runtime/staticprof.specs $(BUILD)/settings
	cp $< $@

include $(sort $(wildcard scripts/make/*.mk))
-include $(OBJECTS:.o=.d)
