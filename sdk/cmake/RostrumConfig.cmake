# find_package(Rostrum) gives rostrum_add_plugin, the headers as Rostrum::sdk, librostrum as
# Rostrum::library, and the program as Rostrum::rostrum.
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
    add_executable(Rostrum::rostrum IMPORTED)
    set_property(TARGET Rostrum::rostrum PROPERTY IMPORTED_LOCATION "${Rostrum_PREFIX}/bin/rostrum")
    add_executable(Rostrum::manifest IMPORTED)
    set_property(TARGET Rostrum::manifest
        PROPERTY IMPORTED_LOCATION "${Rostrum_PREFIX}/bin/rostrum-manifest")
endif()

include("${CMAKE_CURRENT_LIST_DIR}/RostrumPlugin.cmake")
