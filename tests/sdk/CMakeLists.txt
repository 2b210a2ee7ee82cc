rostrum_add_test(sdk_test score_test.cpp music_test.cpp roles_test.cpp)
