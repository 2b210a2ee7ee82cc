#include "graph/services.hpp"

#include "corpus/corpus.hpp"
#include "corpus/fault_markers.hpp"
#include "formats/formats.hpp"
#include "runtime/cancel.hpp"
#include "runtime/log.hpp"
#include "runtime/parallel.hpp"

#include <support/files.hpp>

namespace rostrum::graph {

registry::Services services_for(const std::string& task) {
    return {
        .threads = static_cast<int>(runtime::thread_count()),
        .log =
            [task](bool is_warning, std::string_view message) {
                (is_warning ? log::warn : log::info)(task + ": " + std::string(message));
            },
        .progress = [task](double fraction,
                           std::string_view message) { log::progress(task, fraction, message); },
        .cancelled = runtime::cancelled,
        .parallel_for = runtime::parallel_for,
        .read_pieces =
            [](const std::string& path, const registry::Visit& visit) {
                corpus::for_each_marked(corpus::Corpus::open(path),
                                        [&](Score score) { visit(score.view()); });
            },
        .write_piece = [](const std::string& path,
                          const Piece& piece) { write_file(path, formats::write_midi(piece)); },
        .in_context = runtime::context_carrier()};
}

registry::Generator restore(const registry::Manifest& generator, const store::Model& model) {
    return with_context("the model " + model.folder.string(), [&] {
        return registry::Generator(
            {&generator, registry::check_params(generator.params, model.params)});
    });
}

} // namespace rostrum::graph
