cmake_minimum_required(VERSION 3.25)
project(my_plugin CXX)

find_package(Rostrum REQUIRED COMPONENTS kit HINTS [[@PREFIX@]])
rostrum_add_plugin(my_plugin my_plugin.cpp)
target_link_libraries(my_plugin PRIVATE Rostrum::kit)

enable_testing()
add_test(NAME conformance COMMAND Rostrum::rostrum verify my_plugin --plugin-path .)
