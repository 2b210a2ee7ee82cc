cmake_minimum_required(VERSION 3.25)
project(Rostrum VERSION 0.2.0 LANGUAGES C CXX)

option(ROSTRUM_WITH_TORCH "Build the neural generators" ON)
option(ROSTRUM_WITH_TESTS "Build the tests and benchmarks" ON)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
# libc++ tells types apart by address, so a caller could not catch the library's hidden exceptions.
add_compile_options("$<$<COMPILE_LANG_AND_ID:CXX,Clang>:SHELL:-Xclang -ftype-visibility=default>")
# Before glibc 2.34, threads are in a library of their own.
add_link_options(-pthread)

# The build tree has the layout of the installed one, so the program finds its parts the same way.
set(ROSTRUM_PLUGIN_DIR lib/rostrum/plugins)
set(ROSTRUM_DATA_DIR share/rostrum)

# Installed, libraries are looked for beside the program first, and then where they were at build time.
set(CMAKE_INSTALL_RPATH $ORIGIN/../lib)
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# Otherwise CMake pads the built program's path with empty entries, which mean the working folder.
set(CMAKE_BUILD_WITH_INSTALL_RPATH ON)

find_package(fmt 12 REQUIRED)

# The instruction sets in between gain Highway's kernels nothing, and each would be compiled.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    set(vectors HWY_AVX3|HWY_AVX2|HWY_SSE2)
else()
    set(vectors HWY_NEON|HWY_NEON_WITHOUT_AES)
endif()
set(ROSTRUM_HWY_TARGETS "HWY_DISABLED_TARGETS=(~(${vectors}|HWY_EMU128|HWY_SCALAR))")

# Adds every folder below the current one that has a CMakeLists.txt.
function(rostrum_add_subdirectories)
    file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
    foreach(list IN LISTS lists)
        cmake_path(GET list PARENT_PATH folder)
        add_subdirectory(${folder})
    endforeach()
endfunction()

# Adds what a folder holds to include/rostrum: as copies when installed, and as links in the build tree.
file(REMOVE_RECURSE ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/include/rostrum)
function(rostrum_install_headers folder)
    install(DIRECTORY ${folder}/ DESTINATION include/rostrum)
    file(GLOB entries CONFIGURE_DEPENDS ${folder}/*)
    foreach(entry IN LISTS entries)
        cmake_path(GET entry FILENAME name)
        file(CREATE_LINK ${entry} ${PROJECT_BINARY_DIR}/include/rostrum/${name} SYMBOLIC)
    endforeach()
endfunction()

add_subdirectory(sdk)
add_subdirectory(registry)
add_subdirectory(framework)
add_subdirectory(plugins)
if(ROSTRUM_WITH_TESTS)
    enable_testing()
    add_subdirectory(tests)
endif()

# What examples/demo.json uses.
if(ROSTRUM_WITH_TORCH)
    add_custom_target(demo)
    add_dependencies(demo rostrum judge_metrics yang_lerch copying markov music_transformer json_report html_report)
endif()
