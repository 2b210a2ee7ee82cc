find_package(GTest REQUIRED)
find_package(benchmark REQUIRED)

add_custom_target(tests)
add_custom_target(benchmarks)

# rostrum_add_test(NAME SOURCE...) builds build/tests/bin/NAME and hands it to CTest.
function(rostrum_add_test name)
    add_executable(${name} ${ARGN})
    target_link_libraries(${name} PRIVATE test_support GTest::gtest_main)
    # Tests run briefly and compile for long, so they are not optimised.
    target_compile_options(${name} PRIVATE -O0)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/bin)
    add_dependencies(tests ${name})
    add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

# rostrum_add_benchmark(NAME SOURCE...) builds build/benchmarks/NAME, on request only.
function(rostrum_add_benchmark name)
    add_executable(${name} EXCLUDE_FROM_ALL ${ARGN})
    target_link_libraries(${name} PRIVATE test_support benchmark::benchmark)
    set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
    add_dependencies(benchmarks ${name})
endfunction()

rostrum_add_subdirectories()
