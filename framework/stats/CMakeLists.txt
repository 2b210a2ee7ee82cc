find_package(hwy 1.4 REQUIRED)

rostrum_add_module(stats
    density.cpp distances.cpp energy.cpp feature_comparison.cpp histogram.cpp inference.cpp
    kernels.cpp mgeval_divergence.cpp overlap.cpp pairs.cpp sample.cpp set_comparison.cpp
    units.cpp)
target_link_libraries(rostrum_stats PUBLIC Boost::headers rostrum_runtime PRIVATE hwy::hwy)
# The instruction sets in between gain nothing here, and each would be compiled.
target_compile_definitions(rostrum_stats PUBLIC
    "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE2|HWY_EMU128|HWY_SCALAR))")
# Highway includes this file once for each instruction set.
set_source_files_properties(kernels.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
# GCC vectorises loops of unknown length only at -O3.
target_compile_options(rostrum_stats PRIVATE -O3)
