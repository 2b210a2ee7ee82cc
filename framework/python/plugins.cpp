#include "python/plugins.hpp"

#include <rostrum/embedding.hpp>

namespace rostrum::python {
namespace {

LinkedPlugin embedding_plugin(nb::handle about, nb::handle work) {
    const auto embed = [work](std::vector<Score> batch) {
        return in_python([&] { return numbers_of(work(move_to_list(std::move(batch)))); });
    };
    return link_embedding({.name = text_of(about.attr("name")),
                           .summary = text_of(about.attr("summary")),
                           .embed = embed,
                           .batch_size = nb::cast<std::size_t>(about.attr("batch_size")),
                           .most_pieces = nb::cast<std::size_t>(about.attr("most_pieces"))});
}

} // namespace

LinkedPlugin plugin_of(nb::handle pair) {
    const nb::object about = pair[0];
    const nb::object work = pair[1];
    const std::string kind = text_of(about.attr("kind"));
    if (kind == "generator") return generator_plugin(about, work);
    if (kind == "pair metric") return pair_metric_plugin(about, work);
    return kind == "embedding" ? embedding_plugin(about, work) : metric_plugin(about, work);
}

} // namespace rostrum::python
