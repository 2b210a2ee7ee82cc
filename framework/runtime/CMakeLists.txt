find_package(indicators REQUIRED)

rostrum_add_module(runtime cancel.cpp log.cpp parallel.cpp)
target_link_libraries(rostrum_runtime PRIVATE spdlog::spdlog_header_only indicators::indicators TBB::tbb)
