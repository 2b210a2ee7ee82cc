rostrum_add_builtin(pair_metrics pairs.cpp)
target_link_libraries(pair_metrics PRIVATE Eigen3::Eigen)
