# Distances between sets of vectors, for the host and the built-in plugins. It is not installed.
find_package(Eigen3 REQUIRED)
find_package(hwy REQUIRED)

add_library(rostrum_vectors STATIC
    cloud.cpp comparison.cpp frechet.cpp kernel.cpp precision_recall.cpp products.cpp)
target_include_directories(rostrum_vectors PUBLIC include PRIVATE .)
target_link_libraries(rostrum_vectors PUBLIC Rostrum::sdk PRIVATE Eigen3::Eigen hwy::hwy)
# GCC vectorises loops of unknown length only at -O3.
target_compile_options(rostrum_vectors PRIVATE -O3)
# Only what uses the Frechet distance links Eigen's code. Highway includes products.cpp once for each
# instruction set.
set_source_files_properties(frechet.cpp products.cpp PROPERTIES
    SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_DEFINITIONS ${ROSTRUM_HWY_TARGETS})
