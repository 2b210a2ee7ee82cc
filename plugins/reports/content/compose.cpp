#include "content/compose.hpp"

#include <fmt/format.h>

#include "content/sections.hpp"

namespace rostrum::reports {
namespace {

std::string default_title(const Results& results) {
    if (results.comparisons.empty()) return "Measurements";
    const Value& first = results.comparisons.front();
    const auto count = static_cast<double>(results.comparisons.size());
    return fmt::format("{} against {}",
                       count == 1 ? text(first["candidate"]) : counted(count, "system"),
                       text(first["reference"]));
}

} // namespace

Document compose(const ReportJob& job, const std::string& title, PieceChoice pieces) {
    const Results results(job.results());
    Document document(title.empty() ? default_title(results) : title,
                      text(results.tree["signature"]));
    add_answer(document, results);
    add_copying(document, results);
    add_features(document, results);
    add_distances(document, results);
    add_parts(document, results);
    add_sweeps(document, results);
    add_training(document, results);
    add_pieces(document, results, job, pieces);
    add_record(document, results);
    return document;
}

} // namespace rostrum::reports
