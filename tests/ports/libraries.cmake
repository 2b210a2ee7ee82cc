# The toolchain's compiled libraries are for x86-64 and libstdc++. A port builds its own, from the
# archives in PORT_SOURCES, and takes only headers from the toolchain.
include(FetchContent)

# Makes find_package(NAME) succeed with the targets that are here already.
function(port_provides name)
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}Config.cmake "")
    file(WRITE ${CMAKE_FIND_PACKAGE_REDIRECTS_DIR}/${name}ConfigVersion.cmake "set(PACKAGE_VERSION_COMPATIBLE TRUE)")
endfunction()

function(port_builds name archive)
    file(GLOB archive ${PORT_SOURCES}/${archive}_*.orig.tar.*z)
    FetchContent_Declare(${name} URL ${archive} EXCLUDE_FROM_ALL OVERRIDE_FIND_PACKAGE)
    FetchContent_MakeAvailable(${name})
endfunction()

block()
    set(CMAKE_POLICY_VERSION_MINIMUM 3.10)
    set(CMAKE_CXX_STANDARD 20)
    set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
    set(CMAKE_POSITION_INDEPENDENT_CODE ON)
    set(CMAKE_UNITY_BUILD OFF)
    port_builds(GTest googletest)
    port_builds(pugixml pugixml)
    foreach(option TBB_TEST TBB_STRICT TBB_ENABLE_IPO TBBMALLOC_BUILD)
        set(${option} OFF CACHE BOOL "")
    endforeach()
    set(TBB_DISABLE_HWLOC_AUTOMATIC_SEARCH ON CACHE BOOL "")
    set(BUILD_SHARED_LIBS ON)
    port_builds(TBB onetbb)
    set_target_properties(tbb PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

    set(boost ${PORT_SOURCES}/boost/libs)
    file(GLOB_RECURSE sources ${boost}/filesystem/src/*.cpp ${boost}/process/src/*.cpp)
    list(FILTER sources EXCLUDE REGEX "windows|/ext/")
    add_library(boost_process STATIC ${sources})
    target_include_directories(boost_process SYSTEM PUBLIC ${boost}/filesystem/include ${boost}/process/include)
endblock()
add_library(Boost::headers INTERFACE IMPORTED GLOBAL)
add_library(Boost::filesystem ALIAS boost_process)
add_library(Boost::process ALIAS boost_process)
port_provides(Boost)

add_library(fmt::fmt INTERFACE IMPORTED GLOBAL)
target_compile_definitions(fmt::fmt INTERFACE FMT_HEADER_ONLY)
port_provides(fmt)

find_package(hwy REQUIRED GLOBAL)
port_provides(hwy)
if(hwy_VERSION VERSION_LESS 1.4)
    # The toolchain lends its newer fast_math header, which asks for this.
    cmake_language(DEFER CALL target_compile_definitions rostrum_sequences PRIVATE HWY_REGISTERS=32)
endif()
