.PHONY: demo demo-lua

demo: all ## profile the example in docs/examples/spell
	@GCC='$(GCC)' scripts/demo spell $(BUILD)

# demo-lua needs: dpkg-dev libtool-bin
demo-lua: all ## fetch Debian's Lua, build it by its own makefile and profile it
	@GCC='$(GCC)' scripts/demo lua $(BUILD)
