#include <rostrum/report.hpp>

#include <fmt/format.h>

#include "content/compose.hpp"
#include "document/svg.hpp"
#include "text/escape.hpp"

namespace rostrum::reports {

struct SvgReport {
    static constexpr About about{.name = "svg_report",
                                 .version = 1,
                                 .summary =
                                     "Each figure and piano roll as an SVG file of its own."};

    void write(const ReportJob& job) const {
        const Document document = compose(job, {}, {});
        for (const Figure* figure : document.all<Figure>())
            job.write("figures/" + figure->id + ".svg", standalone_svg(*figure));
        int count = 0;
        const auto write_rolls = [&](const std::vector<Player>& players) {
            for (const Player& player : players) {
                const auto name =
                    fmt::format("roll-{:02}-{}-{}", ++count, player.set, player.title);
                job.write("figures/" + slug(name) + ".svg", standalone_svg(player));
            }
        };
        for (const Diagnosis* diagnosis : document.all<Diagnosis>()) {
            for (const Fault& fault : diagnosis->faults) write_rolls(fault.passages.players);
        }
        for (const Gallery* gallery : document.all<Gallery>()) write_rolls(gallery->players);
        for (const Players* players : document.all<Players>()) write_rolls(players->players);
    }
};

} // namespace rostrum::reports

ROSTRUM_PLUGINS(rostrum::reports::SvgReport)
