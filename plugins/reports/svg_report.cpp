#include <rostrum/report.hpp>

#include "content/compose.hpp"
#include "document/svg.hpp"

namespace rostrum::reports {

struct SvgReport {
    static constexpr About about{.name = "svg_report",
                                 .version = 1,
                                 .summary =
                                     "Each figure and piano roll as an SVG file of its own."};

    void write(const ReportJob& job) const {
        const Document document = compose(job, {}, {});
        for (const Figure& figure : standalone_figures(document)) {
            job.write("figures/" + figure.id + ".svg", standalone_svg(figure));
        }
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::SvgReport)
