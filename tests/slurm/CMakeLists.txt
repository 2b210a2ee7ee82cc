add_library(gated MODULE gated.cpp)
target_link_libraries(gated PRIVATE Rostrum::sdk)
target_compile_options(gated PRIVATE -O0)
set_target_properties(gated PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/gated)

rostrum_add_test(slurm_test slurm_test.cpp)
target_link_libraries(slurm_test PRIVATE rostrum_conformance)
target_compile_definitions(slurm_test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
add_dependencies(slurm_test rostrum plugins gated)
