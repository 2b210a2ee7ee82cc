rostrum_add_test(evaluate_tests calibration_test.cpp evaluate_test.cpp expected_test.cpp roles_test.cpp
    pairs_test.cpp seeds_calibration_test.cpp)
target_link_libraries(evaluate_tests PRIVATE rostrum_evaluate)
add_dependencies(evaluate_tests piece_metrics copying)
