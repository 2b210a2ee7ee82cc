find_package(Boost 1.91 CONFIG REQUIRED)
find_package(spdlog 1.17 REQUIRED)
find_package(TBB REQUIRED)

# rostrum_add_module(NAME SOURCE...) makes the library rostrum_NAME, included as "NAME/file.hpp".
function(rostrum_add_module name)
    add_library(rostrum_${name} STATIC ${ARGN})
    target_include_directories(rostrum_${name} PUBLIC ${PROJECT_SOURCE_DIR}/framework)
    target_link_libraries(rostrum_${name} PUBLIC Rostrum::sdk fmt::fmt)
    target_compile_definitions(rostrum_${name} PRIVATE ROSTRUM_VERSION="${PROJECT_VERSION}")
endfunction()

rostrum_add_subdirectories()
