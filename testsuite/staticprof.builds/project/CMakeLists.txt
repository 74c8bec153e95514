cmake_minimum_required(VERSION 3.13)
project(project C CXX)

# Real projects do this too, and lose any flags given through CMAKE_C_FLAGS.
set(CMAKE_C_FLAGS -O2)

add_library(work STATIC work.c spare.c)
link_libraries(work)
add_executable(prog main.cc)
add_executable(other other.c)
