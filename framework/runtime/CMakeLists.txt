rostrum_add_module(runtime cancel.cpp context.cpp log.cpp parallel.cpp)
target_link_libraries(rostrum_runtime PRIVATE TBB::tbb)
