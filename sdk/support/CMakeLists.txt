# Files, digests, JSON and names, for the host and the built-in plugins. It is not installed.
find_package(Boost 1.91 CONFIG REQUIRED)
find_package(nlohmann_json 3.12 REQUIRED)
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)

add_library(rostrum_support STATIC digest.cpp files.cpp json_text.cpp json_writer.cpp names.cpp)
target_include_directories(rostrum_support PUBLIC include PRIVATE ${XXHASH_INCLUDE_DIR})
target_link_libraries(rostrum_support
    PUBLIC Rostrum::sdk fmt::fmt
    PRIVATE Boost::headers nlohmann_json::nlohmann_json)
