find_package(nlohmann_json REQUIRED)
find_package(pugixml REQUIRED)

add_library(test_browser STATIC browser.cpp)
target_include_directories(test_browser PUBLIC .)
target_link_libraries(test_browser PUBLIC nlohmann_json::nlohmann_json)
target_compile_options(test_browser PRIVATE -O0)

rostrum_add_test(reports_test comparison_test.cpp page_test.cpp reports_test.cpp text_test.cpp)
target_link_libraries(reports_test PRIVATE report_document test_browser pugixml::pugixml)
add_dependencies(reports_test rostrum piece_metrics copying markov
    json_report html_report markdown_report latex_report svg_report csv_report)
