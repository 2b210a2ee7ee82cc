rostrum_add_builtin(judge_metrics
    reduction/clock.cpp reduction/local_keys.cpp reduction/metre.cpp reduction/reduction.cpp
    reduction/sweep.cpp finders.cpp judge.cpp repeats.cpp)
target_include_directories(judge_metrics PRIVATE .)
add_dependencies(piece_metrics judge_metrics)
# Rounding and square roots are inlined, and loops vectorised, only if they need not set errno.
target_compile_options(judge_metrics PRIVATE -O3 -fno-math-errno -fno-trapping-math)
