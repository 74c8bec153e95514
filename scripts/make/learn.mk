$(BUILD)/objects/format/model.c.o: plugin/estimate/learned/default.model
