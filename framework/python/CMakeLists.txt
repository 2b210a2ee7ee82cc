set(ROSTRUM_PYTHON "" CACHE FILEPATH "A Python that has nanobind, to build the Python package for")
if(NOT ROSTRUM_PYTHON)
    return()
endif()

add_subdirectory(packing)

set(Python_EXECUTABLE ${ROSTRUM_PYTHON})
find_package(Python 3.10 REQUIRED COMPONENTS Interpreter Development.Module
    OPTIONAL_COMPONENTS Development.SABIModule)
execute_process(COMMAND ${Python_EXECUTABLE} -I -m nanobind --cmake_dir COMMAND_ERROR_IS_FATAL ANY
    OUTPUT_VARIABLE nanobind_DIR OUTPUT_STRIP_TRAILING_WHITESPACE)
find_package(nanobind 2.12 CONFIG REQUIRED)

# clang-tidy checks every exported command, and nanobind's own sources are not ours.
set(CMAKE_EXPORT_COMPILE_COMMANDS OFF)
# nanobind keeps to the stable ABI from Python 3.12 on.
nanobind_add_module(rostrum_python STABLE_ABI NOMINSIZE NB_SUPPRESS_WARNINGS
    calls.cpp generator.cpp metric.cpp module.cpp notes.cpp pair_metric.cpp pieces.cpp plugins.cpp
    values.cpp)
target_include_directories(rostrum_python PRIVATE ${PROJECT_SOURCE_DIR}/framework)
target_link_libraries(rostrum_python PRIVATE rostrum_library)
target_link_options(rostrum_python PRIVATE LINKER:--as-needed)
target_compile_definitions(rostrum_python PRIVATE ROSTRUM_VERSION="${PROJECT_VERSION}")

# With build/lib/python on PYTHONPATH, the package works from the build tree.
set(package ${PROJECT_BINARY_DIR}/lib/python/rostrum)
set_target_properties(rostrum_python PROPERTIES
    OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package} EXPORT_COMPILE_COMMANDS ON
    INSTALL_RPATH "$ORIGIN/../..")
file(MAKE_DIRECTORY ${package})
file(GLOB sources CONFIGURE_DEPENDS rostrum/*.py rostrum/*.pyi rostrum/py.typed)
foreach(source IN LISTS sources)
    cmake_path(GET source FILENAME name)
    file(CREATE_LINK ${source} ${package}/${name} SYMBOLIC)
endforeach()
