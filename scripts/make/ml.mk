# libraries: libzip-dev:zip.h
COMMAND_LIBS += -lzip
