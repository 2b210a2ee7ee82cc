rostrum_add_plugin(own_thread own_thread.cpp)
target_compile_options(own_thread PRIVATE -O0)

rostrum_add_test(engine_test engine_test.cpp)
target_link_libraries(engine_test PRIVATE rostrum_library)
target_compile_definitions(engine_test PRIVATE OWN_THREAD_PLUGIN="$<TARGET_FILE:own_thread>")
add_dependencies(engine_test own_thread)
set_target_properties(engine_test PROPERTIES INSTALL_RPATH $ORIGIN/../../lib)
