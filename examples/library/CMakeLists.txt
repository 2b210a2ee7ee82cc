# Built apart from Rostrum: cmake -S . -B build -DCMAKE_PREFIX_PATH=<where Rostrum is>
cmake_minimum_required(VERSION 3.25)
project(compare_in_memory CXX)

find_package(Rostrum REQUIRED)
add_executable(compare_in_memory compare_in_memory.cpp)
target_link_libraries(compare_in_memory PRIVATE Rostrum::library)
