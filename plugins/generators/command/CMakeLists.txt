find_package(Boost 1.91 CONFIG REQUIRED COMPONENTS filesystem process)

rostrum_add_builtin(command command.cpp outputs.cpp process.cpp)
target_link_libraries(command PRIVATE Boost::filesystem Boost::process rostrum_support)
