find_package(hwy REQUIRED)

rostrum_add_test(stats_tests comparison_test.cpp inference_test.cpp seeds_test.cpp)
target_link_libraries(stats_tests PRIVATE rostrum_stats hwy::hwy)
