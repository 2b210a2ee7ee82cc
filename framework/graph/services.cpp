#include "graph/services.hpp"

#include "corpus/corpus.hpp"
#include "formats/formats.hpp"
#include "runtime/cancel.hpp"
#include "runtime/log.hpp"

#include <registry/files.hpp>

#include <tbb/global_control.h>
#include <tbb/parallel_for.h>

namespace rostrum::graph {

using Control = tbb::global_control;

registry::Services services_for(const std::string& task) {
    return {
        .threads = static_cast<int>(Control::active_value(Control::max_allowed_parallelism)),
        .log =
            [task](bool is_warning, std::string_view message) {
                (is_warning ? log::warn : log::info)(task + ": " + std::string(message));
            },
        .progress = [task](double fraction,
                           std::string_view message) { log::progress(task, fraction, message); },
        .cancelled = runtime::cancelled,
        .parallel_for = [](std::size_t count,
                           const auto& body) { tbb::parallel_for(std::size_t{0}, count, body); },
        .read_pieces =
            [](const std::string& path, const registry::Visit& visit) {
                corpus::Corpus::open(path).for_each(visit);
            },
        .write_piece = [](const std::string& path,
                          const Piece& piece) { write_file(path, formats::write_midi(piece)); }};
}

std::shared_ptr<void> limit_threads(int count) {
    return std::make_shared<Control>(Control::max_allowed_parallelism, count);
}

} // namespace rostrum::graph
