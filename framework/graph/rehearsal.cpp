#include "graph/rehearsal.hpp"

#include "graph/dag.hpp"
#include "runtime/cancel.hpp"
#include "runtime/context.hpp"

#include <rostrum/random.hpp>

namespace rostrum::graph {
namespace {

corpus::Corpus made_up_tunes(std::uint64_t seed) {
    constexpr int tunes = 8;
    constexpr int bars = 16;
    constexpr std::string_view scale = "CDEFGABc";
    Random random(seed);
    std::string text;
    for (int tune = 1; tune <= tunes; ++tune) {
        text += "X:" + std::to_string(tune) + "\nM:4/4\nL:1/4\nK:C\n";
        for (int beat = 1; beat <= 4 * bars; ++beat) {
            text += scale[random.below(scale.size())];
            if (beat % 4 == 0) text += '|';
        }
        text += "\n\n";
    }
    return corpus::Corpus::of(
        std::vector<corpus::Document>{{"tunes.abc", formats::Format::abc, text}});
}

} // namespace

void rehearse_reports(const Job& results, const fs::path& folder) {
    runtime::Context silent = runtime::Context::current();
    silent.log = {};
    const runtime::Scope scope(silent);

    Vertex vertex = results.vertex;
    vertex.evaluation.tracks = "all";
    for (const char* length : {"bars", "seconds"}) vertex.params[length] = Value();
    const corpus::Corpus training_set = made_up_tunes(vertex.index);
    Execution outcome{.artifacts = std::vector<Artifacts>(results.outcome.artifacts.size())};
    for (const auto& [port, source] : vertex.inputs()) {
        const corpus::Corpus tunes = made_up_tunes(source.vertex->index);
        outcome.artifacts[source.vertex->index].insert_or_assign(
            source.port, PieceSet{tunes, {.trained_on = {training_set}}});
    }
    const auto job_for = [&](const Vertex& one) {
        return Job{one, results.options, results.graph_seed, results.cache, outcome};
    };
    // A plugin may fail on made-up pieces. Its conflicts are then found on publishing.
    to_status([&] { outcome.artifacts[vertex.index] = vertex.type->run(job_for(vertex)); });
    for (const Vertex* report : vertex.dag->consumers_of(vertex)) {
        if (outcome.artifacts[vertex.index].empty() || report->type->plugin->runs_commands)
            continue;
        store::Output output(folder, report->type->owner);
        to_status([&] { report->type->write(job_for(*report), output); });
        for (const auto& [name, digest] : output.ledger().files) output.check_free(name);
    }
    runtime::throw_if_cancelled();
}

} // namespace rostrum::graph
