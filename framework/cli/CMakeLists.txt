find_package(CLI11 2.7 REQUIRED)

add_executable(rostrum
    commands/authoring.cpp commands/cache.cpp commands/features.cpp commands/graphs.cpp
    commands/models.cpp commands/survey.cpp
    arguments.cpp call.cpp main.cpp plugin_pages.cpp summary.cpp table.cpp)
target_link_libraries(rostrum PRIVATE rostrum_survey rostrum_graph rostrum_conformance CLI11::CLI11)
target_link_options(rostrum PRIVATE LINKER:--as-needed)
target_compile_definitions(rostrum PRIVATE
    ROSTRUM_VERSION="${PROJECT_VERSION}"
    ROSTRUM_PLUGIN_DIR="${ROSTRUM_PLUGIN_DIR}" ROSTRUM_DATA_DIR="${ROSTRUM_DATA_DIR}")
set_target_properties(rostrum PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${ROSTRUM_PLUGIN_DIR})
configure_file(defaults.json ${PROJECT_BINARY_DIR}/${ROSTRUM_DATA_DIR}/defaults.json COPYONLY)
install(TARGETS rostrum)
install(FILES defaults.json DESTINATION ${ROSTRUM_DATA_DIR})
