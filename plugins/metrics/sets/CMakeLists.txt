find_package(Eigen3 REQUIRED)
find_package(hwy REQUIRED)

rostrum_add_builtin(copying
    copying/alignment.cpp copying/copying.cpp copying/disguise.cpp copying/finding.cpp
    copying/index.cpp copying/outline.cpp copying/passages.cpp copying/variety.cpp)
target_link_libraries(copying PRIVATE fmt::fmt)

add_library(feature_space STATIC features/feature_space.cpp)
target_link_libraries(feature_space PUBLIC Rostrum::sdk)
foreach(name frechet_distance kernel_distance precision_recall)
    rostrum_add_builtin(${name} features/${name}.cpp)
    target_link_libraries(${name} PRIVATE feature_space)
endforeach()

target_sources(frechet_distance PRIVATE features/products.cpp)
target_link_libraries(frechet_distance PRIVATE Eigen3::Eigen hwy::hwy)
# Highway includes that file once for each of these instruction sets.
target_include_directories(frechet_distance PRIVATE .)
set_source_files_properties(features/products.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS "HWY_DISABLED_TARGETS=(~(HWY_AVX3|HWY_AVX2|HWY_SSE2|HWY_EMU128|HWY_SCALAR))")
# GCC vectorises loops of unknown length only at -O3.
foreach(name kernel_distance precision_recall)
    target_compile_options(${name} PRIVATE -O3)
endforeach()
