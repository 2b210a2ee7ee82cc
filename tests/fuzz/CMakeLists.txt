# The script `run` builds the fuzzer with Clang. This target only lets the linter see its source.
add_library(reader_fuzzer OBJECT EXCLUDE_FROM_ALL reader_fuzzer.cpp)
target_link_libraries(reader_fuzzer PRIVATE rostrum_formats)
