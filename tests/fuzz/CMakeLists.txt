# The script `run` builds the fuzzers with Clang. These targets only let the linter see their source.
foreach(fuzzer reader_fuzzer model_fuzzer)
    add_library(${fuzzer} OBJECT EXCLUDE_FROM_ALL ${fuzzer}.cpp)
    target_link_libraries(${fuzzer} PRIVATE rostrum_store rostrum_sequences)
endforeach()
