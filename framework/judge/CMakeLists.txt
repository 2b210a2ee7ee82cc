find_package(Eigen3 REQUIRED)

rostrum_add_module(judge
    baseline.cpp detection.cpp diversity.cpp excerpts.cpp judge.cpp norms.cpp panel.cpp rows.cpp surprise.cpp
    findings/finder.cpp findings/passages.cpp findings/rarity.cpp findings/signals.cpp findings/written.cpp)
target_link_libraries(rostrum_judge PUBLIC rostrum_registry rostrum_results rostrum_runtime rostrum_stats PRIVATE Eigen3::Eigen)
# The loops over a row's columns are vectorised only if a square root need not set errno.
target_compile_options(rostrum_judge PRIVATE -O3 -fno-math-errno -fno-trapping-math)
