#include <rostrum/report.hpp>

#include "content/compose.hpp"
#include "document/writers.hpp"

namespace rostrum::reports {

struct MarkdownReport {
    static constexpr About about{
        .name = "markdown_report",
        .version = 1,
        .summary = "The ranking, what is wrong and every table, in GitHub's Markdown."};

    std::string title;
    static constexpr std::tuple params{

        param(&MarkdownReport::title, "title", "The heading; by default it names the sets")};

    void write(const ReportJob& job) const {
        job.write("report.md", markdown_page(compose(job, title, {.count = 0})));
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::MarkdownReport)
