rostrum_add_builtin(judge_metrics
    reduction/clock.cpp reduction/local_keys.cpp reduction/metre.cpp reduction/reduction.cpp
    reduction/sweep.cpp judge.cpp)
target_include_directories(judge_metrics PRIVATE .)
add_dependencies(piece_metrics judge_metrics)
