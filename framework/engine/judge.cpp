#include "engine/session.hpp"
#include "engine/sets.hpp"
#include "evaluate/track_matching.hpp"
#include "formats/formats.hpp"
#include "graph/folders.hpp"
#include "graph/metric_list.hpp"
#include "store/output.hpp"

#include <fmt/format.h>

#include <ranges>

namespace rostrum {
namespace {

/// Writes chosen pieces to a folder. A piece that is a whole file keeps its bytes, and any other
/// becomes a MIDI file.
class PieceCopier {
public:
    PieceCopier(const fs::path& folder, std::span<const evaluate::LabelledSet> inputs)
        : output_(folder, graph::pieces_owner, true) {
        const fs::path real = store::real_folder(folder);
        for (const evaluate::LabelledSet& set : inputs) {
            for (const fs::path& file : set.pieces.files()) {
                if (fs::weakly_canonical(file).parent_path() == real)
                    throw UsageError(fmt::format(
                        "{} holds pieces of '{}', which this run reads; choose another folder",
                        folder.string(), set.name));
            }
        }
    }

    void add(const corpus::Corpus& pieces, const std::vector<std::string>& names) {
        std::multimap<fs::path, fs::path> by_last_part;
        for (const fs::path& file : pieces.files()) by_last_part.emplace(file.filename(), file);
        pieces.for_each_named(names, [&](const Piece& piece) {
            const fs::path name = piece.name();
            const auto [first, last] = by_last_part.equal_range(name.filename());
            // Of the files whose paths end in the name, the piece's own has the shortest.
            const fs::path* own = nullptr;
            for (const auto& [part, file] : std::ranges::subrange(first, last)) {
                if (file.native().ends_with("/" + name.native()) &&
                    (!own || file.native().size() < own->native().size()))
                    own = &file;
            }
            const bool is_file = formats::format_of(name.native()).has_value();
            write(is_file ? fs::path(name).replace_extension() : name,
                  own && is_file ? name.extension() : ".mid",
                  own && is_file ? read_file(*own) : formats::write_midi(piece));
        });
    }

    std::vector<fs::path> publish() { return output_.publish(); }

private:
    void write(const fs::path& stem, const std::string& extension, std::string_view bytes) {
        const std::string safe = graph::file_name_for(stem.native());
        std::string name = safe + extension;
        while (output_.has(name))
            name = fmt::format("{}-{}{}", safe, ++copies_[safe] + 1, extension);
        output_.write(name, bytes);
    }

    store::Output output_;
    std::map<std::string, int> copies_;
};

/// For each set, the names of its pieces that are among the `count` best of all. One that scores 0
/// never is.
std::vector<std::vector<std::string>> best_of(const evaluate::JudgedPieces& judged,
                                              std::size_t count) {
    std::vector<std::pair<const evaluate::JudgedPieces::Entry*, std::size_t>> all;
    for (std::size_t set = 0; set < judged.sets.size(); ++set) {
        for (const auto& piece : judged.sets[set]) {
            if (piece.scores.back() > 0) all.emplace_back(&piece, set);
        }
    }
    std::ranges::stable_sort(
        all, [](const auto& a, const auto& b) { return evaluate::is_better(*a.first, *b.first); });
    std::vector<std::vector<std::string>> names(judged.sets.size());
    for (const auto& [piece, set] : std::span(all).first(std::min(count, all.size())))
        names[set].push_back(piece->name);
    return names;
}

} // namespace

Judgement Engine::judge(const JudgeRequest& request) {
    engine::Session session(*state_);
    if ((request.keep_best > 0) == request.options.out.empty())
        throw UsageError("keeping the best pieces needs both their number and a folder for them");
    auto evaluation =
        graph::resolve_metrics(registry::check_params(graph::measuring_params(), request.params),
                               graph::Purpose::comparing, session.installation(), {});
    // A kept reference serves comparisons too, with the same list of metrics.
    if (std::holds_alternative<std::shared_ptr<engine::KeptReference>>(request.reference.source))
        evaluation.set_metrics.clear();
    if (!evaluation.set_metrics.empty())
        throw UsageError(
            fmt::format("'{}' is a set metric; use compare", evaluation.set_metrics[0].label));
    evaluation.seed = request.options.seed.value_or(0);
    std::vector<evaluate::LabelledSet> inputs{
        {engine::names_of({&request.reference, 1}).front(), engine::open_set(request.reference)}};
    for (const std::string& name : engine::names_of(request.sets))
        inputs.push_back(
            {name, engine::open_set(request.sets[inputs.size() - 1]).may_be_unreadable()});
    evaluation.reference = inputs.front();
    evaluation.reference_cache = session.hold(request.reference);
    evaluation.candidates.assign(inputs.begin() + 1, inputs.end());
    std::optional<PieceCopier> copier;
    if (request.keep_best > 0) copier.emplace(request.options.out, inputs);

    evaluate::match_tracks(evaluation, std::nullopt);
    const evaluate::JudgedPieces judged = evaluate::judge_pieces(evaluation, request.with_findings);
    Judgement judgement;
    for (std::size_t set = 0; set < judged.sets.size(); ++set) {
        for (const auto& [name, scores, is_malformed, findings] : judged.sets[set]) {
            JudgedPiece piece{name, inputs[set + 1].name, scores.back(),
                              {},   is_malformed,         findings};
            for (std::size_t aspect = 0; aspect < judged.aspects.size(); ++aspect) {
                if (!std::isnan(scores[aspect]))
                    piece.aspects.emplace_back(judged.aspects[aspect], scores[aspect]);
            }
            judgement.pieces.push_back(std::move(piece));
        }
    }
    for (const auto& piece : judged.skipped)
        judgement.skipped.push_back({piece.name, piece.reason});
    if (!copier) return judgement;
    const auto best = best_of(judged, request.keep_best);
    for (std::size_t set = 0; set < best.size(); ++set) {
        if (!best[set].empty()) copier->add(inputs[set + 1].pieces, best[set]);
    }
    judgement.written = copier->publish();
    return judgement;
}

} // namespace rostrum
