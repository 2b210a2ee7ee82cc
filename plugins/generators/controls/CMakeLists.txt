rostrum_add_builtin(controls controls.cpp)
