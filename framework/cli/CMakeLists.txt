find_package(CLI11 2.7 REQUIRED)
find_package(indicators REQUIRED)
find_package(spdlog 1.17 REQUIRED)

add_executable(rostrum
    commands/authoring.cpp commands/cache.cpp commands/features.cpp commands/graphs.cpp
    commands/judge.cpp commands/models.cpp commands/render.cpp commands/survey.cpp
    arguments.cpp call.cpp console.cpp main.cpp paired_summary.cpp
    study_summary.cpp summary.cpp table.cpp)
# It takes in the objects of librostrum, and so starts sooner than it would by loading that.
target_link_libraries(rostrum PRIVATE
    rostrum_engine CLI11::CLI11 indicators::indicators spdlog::spdlog_header_only)
target_link_options(rostrum PRIVATE LINKER:--as-needed)
target_compile_definitions(rostrum PRIVATE ROSTRUM_VERSION="${PROJECT_VERSION}")
set_target_properties(rostrum PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
install(TARGETS rostrum)
