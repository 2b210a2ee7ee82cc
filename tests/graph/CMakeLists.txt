add_library(odd_file_system MODULE odd_file_system.c)
target_compile_options(odd_file_system PRIVATE -fno-sanitize=all -fvisibility=default)

rostrum_add_test(graph_test
    copy_audit_test.cpp file_system_test.cpp metric_nodes_test.cpp output_test.cpp plan_test.cpp
    run_output_test.cpp sample_store_test.cpp)
target_link_libraries(graph_test PRIVATE rostrum_graph rostrum_conformance)
target_compile_definitions(graph_test PRIVATE
    CMAKE_PROGRAM="${CMAKE_COMMAND}" ODD_FILE_SYSTEM="$<TARGET_FILE:odd_file_system>")
add_dependencies(graph_test
    rostrum odd_file_system yang_lerch copying markov controls csv_report json_report html_report)

# A generator that can be extended, and needs no LibTorch, and a transform.
add_library(parrot MODULE parrot.cpp)
target_link_libraries(parrot PRIVATE Rostrum::sdk)
target_compile_options(parrot PRIVATE -O0)
set_target_properties(parrot PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/parrot)
add_dependencies(graph_test parrot)
