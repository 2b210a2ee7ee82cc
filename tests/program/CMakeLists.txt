# Libraries that misbehave, each alone in a folder of build/tests/fixtures.
function(add_fixture name source)
    add_library(${name} MODULE ${source})
    target_link_libraries(${name} PRIVATE Rostrum::sdk)
    target_compile_options(${name} PRIVATE -O0)
    set_target_properties(${name} PROPERTIES
        PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/${name})
endfunction()
add_fixture(faulty fixtures/faulty.cpp)
add_fixture(future_abi fixtures/future_abi.c)

rostrum_add_test(program_test
    arguments_test.cpp authoring_test.cpp commands_test.cpp docs_test.cpp fairness_test.cpp
    faults_test.cpp pairs_test.cpp
    interrupts_test.cpp judge_test.cpp layers_test.cpp plugin_faults_test.cpp study_test.cpp tracks_test.cpp)
target_link_libraries(program_test PRIVATE rostrum_conformance GTest::gmock)
target_compile_definitions(program_test PRIVATE
    CMAKE_PROGRAM="${CMAKE_COMMAND}" WITH_TORCH=$<BOOL:${ROSTRUM_WITH_TORCH}>)
add_dependencies(program_test rostrum rostrum_library faulty future_abi)
# It takes as long as all the others together, so it starts first.
set_tests_properties(program_test PROPERTIES COST 1000)
