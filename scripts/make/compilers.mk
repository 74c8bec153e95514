COMPILERS ?= gcc-11 gcc-12

# check-compilers needs: g++-11 gfortran-11 gcc-11-plugin-dev
.PHONY: check-compilers
check-compilers: ## build and test for each of COMPILERS="gcc-11 /opt/gcc-15/bin/gcc"
	@failed=; for gcc in $(COMPILERS); do \
		command -v $$gcc >/dev/null || { echo "$$gcc is missing: correct COMPILERS" >&2; exit 1; }; \
		name=$$($$gcc -dumpmachine)-$$($$gcc -dumpfullversion); \
		echo "$$gcc ($$name)"; \
		$(MAKE) -s GCC=$$gcc BUILD=$(BUILD)/$$name check || \
			failed="$$failed $$gcc"; \
	done; \
	test -z "$$failed" || { echo "Failed with$$failed" >&2; exit 1; }

# check needs: autoconf automake libtool cmake meson ninja-build ccache dpkg-dev git mandoc
# check needs: gcc-11 gcc-aarch64-linux-gnu gcc-12-plugin-dev-aarch64-linux-gnu
