# What the generators share, compiled once and linked into each.

find_package(hwy REQUIRED)
find_package(Threads REQUIRED)

# Tokenisers, the sampler and the vector kernels: all that needs no LibTorch.
file(GLOB sources CONFIGURE_DEPENDS
    kit/arrangement/*.cpp
    kit/cues/*.cpp kit/sampling/*.cpp kit/tokenisers/*.cpp kit/tokens/*.cpp)
file(GLOB kernels CONFIGURE_DEPENDS kit/kernels/*.cpp)
add_library(rostrum_sequences STATIC ${sources} ${kernels})
target_include_directories(rostrum_sequences PUBLIC .)
target_link_libraries(rostrum_sequences PUBLIC Rostrum::sdk fmt::fmt hwy::hwy Threads::Threads)
# On x86 the kernels come in three versions: SSE2, AVX2, and AVX-512 with its integer dot products.
set_source_files_properties(${kernels} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON COMPILE_DEFINITIONS
    "HWY_DISABLED_TARGETS=(HWY_SSSE3|HWY_SSE4|HWY_AVX3|HWY_AVX3_ZEN4|HWY_AVX3_SPR|HWY_AVX10_2|HWY_NEON_BF16|HWY_ALL_SVE|HWY_RVV)")

if(ROSTRUM_WITH_TORCH)
    find_package(OpenMP REQUIRED COMPONENTS CXX)
    find_package(nlohmann_json REQUIRED)

    # Not find_package(Torch): for a CUDA build that demands a CUDA compiler, which we never use.
    if(ROSTRUM_TORCH_PACKAGE)
        # PyPI's torch. Its own headers hide the toolchain's LibTorch, and its fmt must not hide ours.
        set(TORCH_INCLUDE_DIR ${CMAKE_CURRENT_BINARY_DIR}/torch-${ROSTRUM_TORCH_VERSION})
        file(MAKE_DIRECTORY ${TORCH_INCLUDE_DIR})
        foreach(part ATen c10 caffe2 torch)
            file(CREATE_LINK ${ROSTRUM_TORCH_PACKAGE}/include/${part} ${TORCH_INCLUDE_DIR}/${part} SYMBOLIC)
        endforeach()
        include_directories(BEFORE SYSTEM ${TORCH_INCLUDE_DIR})
        add_link_options(LINKER:-rpath,${ROSTRUM_TORCH_PACKAGE}/lib)
        foreach(library torch torch_cpu c10)
            set(${library}_LIBRARY ${ROSTRUM_TORCH_PACKAGE}/lib/lib${library}.so)
        endforeach()
    else()
        find_path(TORCH_INCLUDE_DIR torch/csrc/api/include/torch/torch.h REQUIRED)
        foreach(library torch torch_cpu c10)
            find_library(${library}_LIBRARY ${library} REQUIRED)
        endforeach()
    endif()

    # LibTorch, and the precompiled header that saves each file 20 s.
    file(CONFIGURE OUTPUT torch_header.cpp CONTENT "")
    add_library(rostrum_torch STATIC ${CMAKE_CURRENT_BINARY_DIR}/torch_header.cpp)
    target_precompile_headers(rostrum_torch PRIVATE kit/torch.hpp)
    target_include_directories(rostrum_torch SYSTEM PUBLIC
        ${TORCH_INCLUDE_DIR} ${TORCH_INCLUDE_DIR}/torch/csrc/api/include)
    # We call nothing in libtorch itself, but it is what loads the CUDA kernels.
    target_link_libraries(rostrum_torch PUBLIC OpenMP::OpenMP_CXX
        -Wl,--push-state,--no-as-needed ${torch_LIBRARY} -Wl,--pop-state
        ${torch_cpu_LIBRARY} ${c10_LIBRARY})

    # The training loop, checkpoints and the LSTM.
    file(GLOB sources CONFIGURE_DEPENDS 
        kit/generator/*.cpp kit/layers/*.cpp kit/networks/*.cpp kit/training/*.cpp kit/weights/*.cpp)
    add_library(rostrum_neural STATIC ${sources})
    set_target_properties(rostrum_neural PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 6)
    target_precompile_headers(rostrum_neural REUSE_FROM rostrum_torch)
    target_link_libraries(rostrum_neural
        PUBLIC rostrum_sequences rostrum_torch PRIVATE nlohmann_json::nlohmann_json)

    # A wheel's torch may be replaced under it, so only the toolchain's build offers the kit.
    if(NOT ROSTRUM_TORCH_PACKAGE)
        include(kit/cmake/install.cmake)
    endif()
endif()

# Gives a plugin, library, test or benchmark the shared neural code and the precompiled header.
function(rostrum_use_torch target)
    target_link_libraries(${target} PRIVATE rostrum_neural)
    target_precompile_headers(${target} REUSE_FROM rostrum_torch)
    # The header is usable only under the flags that made it: -fPIC, and no -O0.
    set_target_properties(${target} PROPERTIES POSITION_INDEPENDENT_CODE OFF)
    target_compile_options(${target} PRIVATE -fPIC)
    get_target_property(options ${target} COMPILE_OPTIONS)
    list(REMOVE_ITEM options -O0)
    set_target_properties(${target} PROPERTIES COMPILE_OPTIONS "${options}")
endfunction()

rostrum_add_subdirectories()
