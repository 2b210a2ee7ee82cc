find_package(indicators REQUIRED)

rostrum_add_module(runtime cancel.cpp log.cpp)
target_link_libraries(rostrum_runtime PRIVATE spdlog::spdlog indicators::indicators)
