rostrum_add_test(graph_test metric_nodes_test.cpp output_test.cpp plan_test.cpp copy_audit_test.cpp)
target_link_libraries(graph_test PRIVATE rostrum_conformance rostrum_graph)
target_compile_definitions(graph_test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
add_dependencies(graph_test rostrum yang_lerch copying markov controls json_report html_report)

# A generator that can be extended, and needs no LibTorch.
add_library(parrot MODULE parrot.cpp)
target_link_libraries(parrot PRIVATE Rostrum::sdk)
target_compile_options(parrot PRIVATE -O0)
set_target_properties(parrot PROPERTIES
    PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/tests/fixtures/parrot)
add_dependencies(graph_test parrot)
