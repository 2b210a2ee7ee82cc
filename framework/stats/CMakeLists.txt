find_package(hwy 1.4 REQUIRED)

rostrum_add_module(stats
    choice.cpp density.cpp distances.cpp energy.cpp feature_comparison.cpp histogram.cpp inference.cpp
    kernels.cpp mgeval_divergence.cpp overlap.cpp pairs.cpp sample.cpp set_comparison.cpp
    seeds.cpp units.cpp)
target_link_libraries(rostrum_stats PUBLIC Boost::headers rostrum_runtime PRIVATE hwy::hwy)
target_compile_definitions(rostrum_stats PUBLIC ${ROSTRUM_HWY_TARGETS})
# Highway includes this file once for each instruction set.
set_source_files_properties(kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC vectorises loops of unknown length only at -O3.
target_compile_options(rostrum_stats PRIVATE -O3)
