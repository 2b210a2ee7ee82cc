rostrum_add_benchmark(time_metrics time_metrics.cpp)
target_link_libraries(time_metrics PRIVATE rostrum_formats fmt::fmt)
add_dependencies(time_metrics piece_metrics)
