#include <rostrum/report.hpp>

#include "content/compose.hpp"
#include "document/writers.hpp"

namespace rostrum::reports {

struct HtmlReport {
    static constexpr About about{.name = "html_report",
                                 .version = 1,
                                 .summary = "One page that works offline: the ranking, what is "
                                            "wrong, piano rolls that play, and every figure."};

    std::string title;
    int pieces = PieceChoice{}.count;
    double seconds = PieceChoice{}.seconds;
    static constexpr std::tuple params{

        param(&HtmlReport::title, "title", "The heading; by default it names the sets"),
        param(
            &HtmlReport::pieces, "pieces",
            "Typical, outlying and most-copied pieces to show of each set; 0 leaves all music out")
            .range(0, 3),
        param(&HtmlReport::seconds, "seconds", "How much of each piece to show").range(1, 600)};

    void write(const ReportJob& job) const {
        job.write("report.html",
                  html_page(compose(job, title, {.count = pieces, .seconds = seconds})));
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::HtmlReport)
