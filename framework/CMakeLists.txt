find_package(Boost 1.91 CONFIG REQUIRED)
find_package(TBB REQUIRED)

# rostrum_add_module(NAME SOURCE...) makes the library rostrum_NAME, included as "NAME/file.hpp".
# The headers in its folder include/rostrum, if it has one, are installed with librostrum.
function(rostrum_add_module name)
    add_library(rostrum_${name} STATIC ${ARGN})
    target_include_directories(rostrum_${name} PUBLIC ${PROJECT_SOURCE_DIR}/framework)
    if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/include)
        target_include_directories(rostrum_${name} PUBLIC include)
        rostrum_install_headers(include/rostrum)
    endif()
    target_link_libraries(rostrum_${name} PUBLIC Rostrum::sdk fmt::fmt)
    target_compile_definitions(rostrum_${name} PRIVATE ROSTRUM_VERSION="${PROJECT_VERSION}")
endfunction()

rostrum_add_subdirectories()
