#include "content/compose.hpp"

#include <fmt/format.h>

#include "content/paired.hpp"
#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

std::string default_title(const Selection& shown) {
    const std::vector<Comparison>& all = shown.all.comparisons;
    if (all.empty()) return "Measurements";
    return fmt::format("{} against {}",
                       all.size() == 1 ? text(all[0].candidate) : counted(all.size(), "system"),
                       text(all[0].reference));
}

} // namespace

Document compose(const ReportJob& job, const std::string& title, PieceChoice pieces) {
    const results::Results all = results::from_value(job.results(), results::PieceValues::skip);
    const Selection shown(all);
    Document document(title.empty() ? default_title(shown) : title, text(shown.all.signature));
    const Jukebox jukebox(job, pieces);
    add_ranking(document, shown);
    add_problems(document, shown, jukebox);
    add_pieces(document, shown, jukebox);
    add_copying(document, shown, jukebox);
    add_pairs(document, shown);
    add_study(document, shown);
    add_differences(document, shown);
    add_features(document, shown);
    add_distances(document, shown);
    add_parts(document, shown);
    document.section("Sweeps");
    if (!all.study) add_sweeps(document, shown);
    add_training(document, shown);
    add_record(document, shown);
    return document;
}

} // namespace rostrum::reports
