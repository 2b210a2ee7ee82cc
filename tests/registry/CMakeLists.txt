rostrum_add_test(registry_test json_test.cpp params_test.cpp)
