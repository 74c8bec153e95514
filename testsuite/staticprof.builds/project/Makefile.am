lib_LTLIBRARIES = libwork.la
libwork_la_SOURCES = work.c spare.c

bin_PROGRAMS = prog other
prog_SOURCES = main.cc
other_SOURCES = other.c
LDADD = libwork.la
