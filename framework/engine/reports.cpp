#include "engine/session.hpp"
#include "graph/folders.hpp"
#include "graph/report.hpp"
#include "store/publication.hpp"

#include <support/json_text.hpp>

namespace rostrum {
namespace {

/// A report draws pieces beside their figures, so they must still be the ones that were measured.
/// A whole pass throws if its files have changed. Results that were read back have no pieces.
std::shared_ptr<const graph::Results> with_checked_pieces(const NodeResults& results) {
    if (!results.with_pieces)
        return std::make_shared<graph::Results>(graph::Results{.figures = *results.results});
    for (const auto& [name, pieces] : results.with_pieces->sets)
        pieces.map([](Score&) { return corpus::Commit(); });
    return results.with_pieces;
}

void run_report(const graph::Results& results, const std::string& name, engine::Session& session,
                const graph::TakeFile& take) {
    const auto& plugin = session.installation().plugins.get(name, registry::Kind::report);
    if (plugin.runs_commands)
        throw UsageError(name + " runs a program, which only a graph can allow");
    graph::make_report(results, {&plugin, registry::check_params(plugin.params, {})}, name, take);
}

} // namespace

std::map<std::string, std::string> Engine::report(const NodeResults& results,
                                                  const std::string& plugin) {
    engine::Session session(*state_);
    std::map<std::string, std::string> files;
    run_report(*with_checked_pieces(results), plugin, session,
               [&](const std::string& name, std::string_view bytes, WriteMode mode) {
                   if (mode == WriteMode::replace) files[name].clear();
                   files[name] += bytes;
               });
    return files;
}

std::vector<fs::path> Engine::save(const NodeResults& results, const fs::path& out,
                                   const std::vector<std::string>& reports) {
    engine::Session session(*state_);
    if (out.empty()) throw UsageError("reports need a folder to write to");
    const auto shown = with_checked_pieces(results);
    std::set<std::string> names(reports.begin(), reports.end());
    const char* list = shown->figures.study ? "study_reports" : "reports";
    for (const std::string& name : texts_of(session.installation().defaults[list]))
        names.insert(name);
    std::deque<store::Output> outputs;
    for (const std::string& name : names) {
        store::Output& output = outputs.emplace_back(out, graph::file_name_for(name));
        run_report(*shown, name, session, std::bind_front(&store::Output::write, &output));
    }
    store::Publication publication({store::real_folder(out)});
    std::vector<fs::path> written;
    for (store::Output& output : outputs) {
        publication.add(output);
        for (const auto& [name, digest] : output.ledger().files) written.push_back(out / name);
    }
    publication.commit();
    return written;
}

} // namespace rostrum
