#include "engine/session.hpp"
#include "engine/sets.hpp"
#include "graph/audio.hpp"
#include "graph/folders.hpp"

namespace rostrum {
namespace {

/// Single files lie side by side, unless their names would clash. Larger sets get a folder each.
bool needs_folders(const std::vector<std::vector<Score>>& sets) {
    graph::FileStems stems;
    return sets.size() > 1 && std::ranges::any_of(sets, [&](const std::vector<Score>& scores) {
               return scores.size() > 1 ||
                      stems.claim(scores[0].name) != graph::FileStems().claim(scores[0].name);
           });
}

} // namespace

std::vector<RenderedPiece> Engine::render(const RenderRequest& request) {
    engine::Session session(*state_);
    if (request.out.empty()) throw UsageError("sound needs a folder to be written to");
    const registry::Manifest& plugin = graph::renderer(session.installation());
    const registry::Configured configured{&plugin,
                                          registry::check_params(plugin.params, request.params)};
    std::vector<std::string> names;
    std::vector<std::vector<Score>> sets;
    // The shell makes a set of each file of `*.mid`, and a bad one is skipped as it is in a folder.
    for (std::size_t i = 0; const std::string& name : engine::names_of(request.sets)) {
        auto own = graph::pieces_to_render(engine::open_set(request.sets[i++]).may_be_unreadable());
        if (own.empty()) continue;
        names.push_back(name);
        sets.push_back(std::move(own));
    }
    if (sets.empty()) throw Error("no piece can be rendered");

    const bool has_folders = needs_folders(sets);
    std::vector<RenderedPiece> rendered;
    std::vector<Score> scores;
    graph::FileStems folders;
    for (std::size_t i = 0; i < sets.size(); ++i) {
        const std::string folder = has_folders ? folders.claim(names[i]) + "/" : "";
        for (graph::FileStems stems; Score& score : sets[i]) {
            rendered.push_back({names[i], score.name});
            score.name = folder + stems.claim(score.name);
            scores.push_back(std::move(score));
        }
    }

    store::Output output(request.out, graph::audio_owner);
    output.keep_earlier_files();
    std::string ending;
    graph::render(configured, scores,
                  [&](const std::string& name, std::string_view bytes, WriteMode mode) {
                      if (mode == WriteMode::replace) output.check_free(name);
                      output.write(name, bytes, mode);
                      ending = fs::path(name).extension();
                  });
    output.publish();
    for (std::size_t i = 0; i < scores.size(); ++i)
        rendered[i].file = request.out / (scores[i].name + ending);
    return rendered;
}

} // namespace rostrum
