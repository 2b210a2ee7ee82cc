rostrum_add_benchmark(reports_bench reports_bench.cpp)
add_dependencies(reports_bench
    json_report html_report markdown_report latex_report svg_report csv_report)
