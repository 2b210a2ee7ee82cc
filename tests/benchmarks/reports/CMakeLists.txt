rostrum_add_benchmark(reports_bench reports_bench.cpp)
target_link_libraries(reports_bench PRIVATE rostrum_results)
add_dependencies(reports_bench
    json_report html_report markdown_report latex_report svg_report csv_report)
