// reports_bench RESULTS.json prints each report plugin's least processor time and the bytes it
// wrote.
#include "support/plugins.hpp"

#include <rostrum/results.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

#include <ctime>

int main(int argc, char** argv) try {
    if (argc != 2) return 2;
    namespace stored = rostrum::results;
    const auto typed = stored::from_value(rostrum::read_json(argv[1]), stored::PieceValues::read);
    const rostrum::Value results = stored::borrow_as_value(typed);
    for (const auto* name : {"json_report", "html_report", "markdown_report", "latex_report",
                             "svg_report", "csv_report"}) {
        const rostrum::registry::Report report(rostrum::test::configured(name));
        std::clock_t least = std::numeric_limits<std::clock_t>::max();
        std::size_t bytes = 0;
        for (int run = 0; run < 10; ++run) {
            bytes = 0;
            const std::clock_t start = std::clock();
            report.write({.results = &results,
                          .write = [&](const std::string&, std::string_view file,
                                       auto) { bytes += file.size(); },
                          .pieces = [](const auto&, const auto&, const auto&) {}},
                         {});
            least = std::min(least, std::clock() - start);
        }
        fmt::println("{} {} {}", name, static_cast<double>(least) / CLOCKS_PER_SEC, bytes);
    }
    return 0;
} catch (const std::exception& error) {
    std::fputs(error.what(), stderr);
    return 1;
}
