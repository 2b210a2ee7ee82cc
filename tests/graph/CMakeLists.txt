rostrum_add_test(graph_test output_test.cpp plan_test.cpp)
target_link_libraries(graph_test PRIVATE rostrum_graph)
add_dependencies(graph_test yang_lerch copying markov controls json_report html_report)
