#include <rostrum/report.hpp>

#include "content/compose.hpp"
#include "document/writers.hpp"

namespace rostrum::reports {

struct LatexReport {
    static constexpr About about{
        .name = "latex_report",
        .version = 1,
        .summary =
            "Each table as a booktabs float to \\input, and an article that shows them all."};

    std::string title;
    static constexpr std::tuple params{

        param(&LatexReport::title, "title", "The heading; by default it names the sets")};

    void write(const ReportJob& job) const {
        const Document document = compose(job, title, {.count = 0});
        for (const Table* table : document.all<Table>()) {
            if (!table->record)
                job.write("latex/tables/" + table->id + ".tex", latex_table(*table));
        }
        job.write("latex/report.tex", latex_article(document));
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::LatexReport)
