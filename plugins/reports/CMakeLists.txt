find_package(Boost 1.91 CONFIG REQUIRED)
find_package(inja 3.5 REQUIRED)

# Each asset becomes a pair of string literals, its name and its content.
file(GLOB assets CONFIGURE_DEPENDS assets/*)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${assets})
set(literals "")
foreach(asset IN LISTS assets)
    cmake_path(GET asset FILENAME name)
    file(READ ${asset} content)
    string(APPEND literals "{\"${name}\", R\"asset(${content})asset\"},\n")
endforeach()
file(CONFIGURE OUTPUT assets.inc CONTENT "@literals@" @ONLY)

add_library(report_text STATIC text/escape.cpp text/numbers.cpp text/packing.cpp)
target_include_directories(report_text PUBLIC .)
target_link_libraries(report_text PUBLIC rostrum_results fmt::fmt PRIVATE Boost::headers)

add_library(report_templates STATIC document/assets.cpp document/templates.cpp)
target_include_directories(report_templates PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(report_templates PUBLIC report_text PRIVATE pantor::inja)

add_library(report_document STATIC
    charts/arrays.cpp charts/axes.cpp charts/curves.cpp charts/intervals.cpp charts/panel.cpp
    document/document.cpp document/roll.cpp document/svg.cpp document/writers.cpp)
target_link_libraries(report_document PUBLIC report_templates)

add_library(report_content STATIC
    content/answer.cpp content/compose.cpp content/copying.cpp content/distances.cpp
    content/features.cpp content/models.cpp content/performance.cpp content/pieces.cpp
    content/paired.cpp content/players.cpp content/problems.cpp content/record.cpp
    content/selection.cpp content/study.cpp content/sweeps.cpp content/tree.cpp)
target_link_libraries(report_content PUBLIC report_document)

set_target_properties(report_document report_content PROPERTIES
    UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)

rostrum_add_builtin(json_report json_report.cpp)
target_link_libraries(json_report PRIVATE rostrum_support)
foreach(plugin html_report markdown_report latex_report svg_report csv_report survey_page survey_report)
    rostrum_add_builtin(${plugin} ${plugin}.cpp)
    target_link_libraries(${plugin} PRIVATE report_content)
endforeach()
target_link_libraries(csv_report PRIVATE rostrum_support)
