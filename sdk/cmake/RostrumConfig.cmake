# find_package(Rostrum) gives rostrum_add_plugin, the headers as Rostrum::sdk, librostrum as
# Rostrum::library, and the program as Rostrum::rostrum. The component `kit` adds Rostrum::kit.
get_filename_component(Rostrum_PREFIX "${CMAKE_CURRENT_LIST_DIR}/../../.." ABSOLUTE)

if(NOT TARGET Rostrum::sdk)
    add_library(Rostrum::sdk INTERFACE IMPORTED)
    target_include_directories(Rostrum::sdk INTERFACE "${Rostrum_PREFIX}/include")
    if(CMAKE_CXX_COMPILER_LOADED)
        target_compile_features(Rostrum::sdk INTERFACE cxx_std_20)
    endif()
    add_library(Rostrum::library SHARED IMPORTED)
    target_link_libraries(Rostrum::library INTERFACE Rostrum::sdk)
    set_property(TARGET Rostrum::library
        PROPERTY IMPORTED_LOCATION "${Rostrum_PREFIX}/lib/librostrum.so")
    # An older compiler would link its own C++ runtime, which lacks symbols that the library uses.
    if(NOT (CMAKE_CXX_COMPILER_ID STREQUAL "GNU"
            AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL "@CMAKE_CXX_COMPILER_VERSION@"))
        find_library(Rostrum_CXX_RUNTIME libstdc++.so.6 NO_DEFAULT_PATH PATH_SUFFIXES lib PATHS
            "${Rostrum_PREFIX}"
            [[@CMAKE_PREFIX_PATH@]] # Where the build found its libraries.
        )
        if(Rostrum_CXX_RUNTIME)
            target_link_libraries(Rostrum::library INTERFACE "${Rostrum_CXX_RUNTIME}")
        endif()
    endif()
    add_executable(Rostrum::rostrum IMPORTED)
    set_property(TARGET Rostrum::rostrum PROPERTY IMPORTED_LOCATION "${Rostrum_PREFIX}/bin/rostrum")
    add_executable(Rostrum::manifest IMPORTED)
    set_property(TARGET Rostrum::manifest
        PROPERTY IMPORTED_LOCATION "${Rostrum_PREFIX}/bin/rostrum-manifest")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/RostrumPlugin.cmake")

if(kit IN_LIST Rostrum_FIND_COMPONENTS)
    include("${CMAKE_CURRENT_LIST_DIR}/RostrumKit.cmake" OPTIONAL RESULT_VARIABLE Rostrum_kit_FOUND)
    if(NOT Rostrum_kit_FOUND)
        set(Rostrum_FOUND FALSE)
        set(Rostrum_NOT_FOUND_MESSAGE "This installation has no generator kit. \
A checkout has it after `./run build`, and so has what `./run install` makes.")
    endif()
endif()
