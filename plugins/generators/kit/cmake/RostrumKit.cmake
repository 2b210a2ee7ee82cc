# Rostrum::kit: tokenisers, layers, the trainer, the sampler and weights, with LibTorch.
if(TARGET Rostrum::kit)
    return()
endif()

# The kit is compiled code, so it needs the very libraries that it was built with.
find_path(Rostrum_LIBRARIES_PREFIX lib/libtorch_cpu.so REQUIRED NO_DEFAULT_PATH PATHS
    "${Rostrum_PREFIX}"
    [[@CMAKE_PREFIX_PATH@]] # Where the build found its libraries.
)
add_library(Rostrum::kit INTERFACE IMPORTED)
target_include_directories(Rostrum::kit INTERFACE "${Rostrum_PREFIX}/include/rostrum-kit"
    "${Rostrum_LIBRARIES_PREFIX}/include" "${Rostrum_LIBRARIES_PREFIX}/include/torch/csrc/api/include")
target_link_libraries(Rostrum::kit INTERFACE Rostrum::sdk
    "${Rostrum_PREFIX}/lib/rostrum/librostrum_neural.a"
    "${Rostrum_PREFIX}/lib/rostrum/librostrum_sequences.a"
    # Nothing calls libtorch itself, but it is what loads the CUDA kernels.
    -Wl,--push-state,--no-as-needed "${Rostrum_LIBRARIES_PREFIX}/lib/libtorch.so" -Wl,--pop-state)
foreach(library torch_cpu.so c10.so hwy.so fmt.so gomp.so.1 stdc++.so.6)
    target_link_libraries(Rostrum::kit INTERFACE "${Rostrum_LIBRARIES_PREFIX}/lib/lib${library}")
endforeach()
target_compile_options(Rostrum::kit INTERFACE -fopenmp)
