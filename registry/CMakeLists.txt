find_package(Boost 1.91 CONFIG REQUIRED)
find_package(nlohmann_json 3.12 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(rostrum_registry STATIC
    support/digest.cpp support/files.cpp support/json_text.cpp support/names.cpp
    activity.cpp handles.cpp library.cpp manifest.cpp params.cpp registry.cpp services.cpp)
target_include_directories(rostrum_registry PUBLIC include PRIVATE ${XXHASH_INCLUDE_DIR})
target_compile_definitions(rostrum_registry PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(rostrum_registry
    PUBLIC Rostrum::sdk fmt::fmt
    PRIVATE Boost::headers nlohmann_json::nlohmann_json ${CMAKE_DL_LIBS})

add_executable(rostrum-manifest manifest_tool.cpp)
add_executable(Rostrum::manifest ALIAS rostrum-manifest)
target_link_libraries(rostrum-manifest PRIVATE rostrum_registry)
set_target_properties(rostrum-manifest PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS rostrum-manifest)
