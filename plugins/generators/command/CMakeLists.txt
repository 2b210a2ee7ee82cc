rostrum_add_builtin(command command.cpp process.cpp)
target_link_libraries(command PRIVATE fmt::fmt)
