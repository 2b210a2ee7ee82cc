# Cached models are keyed by the code that turns files into pieces, so none outlives a change to it.
file(GLOB_RECURSE reading_code CONFIGURE_DEPENDS
    *.?pp ../formats/*.?pp ${PROJECT_SOURCE_DIR}/sdk/include/*.hpp)
add_custom_command(OUTPUT code_digest.cpp DEPENDS code_digest.cmake ${reading_code}
    COMMAND ${CMAKE_COMMAND} "-DSOURCES=${reading_code}" -DOUTPUT=code_digest.cpp
        -P ${CMAKE_CURRENT_SOURCE_DIR}/code_digest.cmake
    VERBATIM)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/code_digest.cpp
    PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

rostrum_add_module(corpus
    ${CMAKE_CURRENT_BINARY_DIR}/code_digest.cpp
    corpus.cpp fields.cpp file_source.cpp listing.cpp memory_source.cpp pass.cpp scores.cpp
    given.cpp primer_alignment.cpp primer_index.cpp selector.cpp
    fault_markers.cpp source.cpp subsets.cpp transforms.cpp)
target_link_libraries(rostrum_corpus
    PUBLIC rostrum_registry rostrum_formats rostrum_runtime
    PRIVATE Boost::headers)
