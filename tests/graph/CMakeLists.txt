rostrum_add_test(graph_test metric_nodes_test.cpp output_test.cpp plan_test.cpp)
target_link_libraries(graph_test PRIVATE rostrum_graph)
target_compile_definitions(graph_test PRIVATE CMAKE_PROGRAM="${CMAKE_COMMAND}")
add_dependencies(graph_test rostrum yang_lerch copying markov controls json_report html_report)
