rostrum_add_module(engine
    engine.cpp graphs.cpp judge.cpp measure.cpp models.cpp parameters.cpp plugin_pages.cpp
    plugins.cpp reports.cpp session.cpp sets.cpp surveys.cpp)
target_link_libraries(rostrum_engine
    PUBLIC rostrum_conformance rostrum_graph rostrum_platform rostrum_slurm rostrum_survey
    PRIVATE Boost::headers)
target_sources(rostrum_engine PRIVATE embedding.cpp music_files.cpp render.cpp)
target_link_libraries(rostrum_engine PUBLIC rostrum_vectors)
target_compile_definitions(rostrum_engine PRIVATE
    ROSTRUM_PLUGIN_DIR="${ROSTRUM_PLUGIN_DIR}" ROSTRUM_DATA_DIR="${ROSTRUM_DATA_DIR}")

add_library(rostrum_library SHARED
    $<TARGET_OBJECTS:rostrum_engine> $<TARGET_OBJECTS:rostrum_results>)
target_link_libraries(rostrum_library PRIVATE rostrum_engine)
target_include_directories(rostrum_library
    INTERFACE $<TARGET_PROPERTY:rostrum_engine,INTERFACE_INCLUDE_DIRECTORIES>)
target_link_options(rostrum_library PRIVATE LINKER:--as-needed LINKER:--no-undefined)
set_target_properties(rostrum_library PROPERTIES
    OUTPUT_NAME rostrum SOVERSION ${PROJECT_VERSION_MAJOR}.${PROJECT_VERSION_MINOR}
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
install(TARGETS rostrum_library LIBRARY DESTINATION lib)

file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/${ROSTRUM_PLUGIN_DIR})
configure_file(defaults.json ${PROJECT_BINARY_DIR}/${ROSTRUM_DATA_DIR}/defaults.json COPYONLY)
install(FILES defaults.json DESTINATION ${ROSTRUM_DATA_DIR})
