# check needs: dejagnu tcllib libcmocka-dev gfortran
.PHONY: check
check: all ## run the tests, or only TESTS="a.exp b.exp"
	@testsuite/run-tests $(GCC) $(BUILD) $(TESTS)

check: $(BUILD)/command-libraries
$(BUILD)/command-libraries: FORCE
	@$(call update,echo '$(LDFLAGS) $(COMMAND_LIBS)')
