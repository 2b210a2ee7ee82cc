cmake_minimum_required(VERSION 3.25)
project(my_plugin CXX)

find_package(Rostrum REQUIRED HINTS [[@PREFIX@]])
rostrum_add_plugin(my_plugin my_plugin.cpp)

enable_testing()
add_executable(my_plugin_test my_plugin_test.cpp)
target_link_libraries(my_plugin_test PRIVATE Rostrum::sdk)
add_test(NAME known_answers COMMAND my_plugin_test)
add_test(NAME conformance COMMAND Rostrum::rostrum verify my_plugin --plugin-path .)
