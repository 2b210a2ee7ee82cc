#include "python/plugins.hpp"

namespace rostrum::python {
namespace {

struct PythonPairMetric {
    nb::handle work;
    std::string name;
    std::string summary;
    std::string unit;
    rostrum_pair_metric table{};
    rostrum_plugin about{};
};

rostrum_status measure_pair_in_python(const void* instance, const rostrum_pair* pair,
                                      double* value) {
    return to_status([&] {
        Score output{Piece(*pair->output)};
        Score target{Piece(*pair->target)};
        const nb::handle work = static_cast<const PythonPairMetric*>(instance)->work;
        *value =
            in_python([&] { return nb::cast<double>(work(std::move(output), std::move(target))); });
    });
}

} // namespace

LinkedPlugin pair_metric_plugin(nb::handle about, nb::handle work) {
    const auto made = std::make_shared<PythonPairMetric>(
        PythonPairMetric{work, text_of(about.attr("name")), text_of(about.attr("summary")),
                         text_of(about.attr("unit"))});
    const std::string better = text_of(about.attr("better"));
    made->table = {sizeof(rostrum_pair_metric),
                   better == "higher"  ? ROSTRUM_HIGHER_IS_BETTER
                   : better == "lower" ? ROSTRUM_LOWER_IS_BETTER
                                       : ROSTRUM_NEITHER_IS_BETTER,
                   measure_pair_in_python};
    made->about = {.size = sizeof(rostrum_plugin),
                   .kind = ROSTRUM_PAIR_METRIC,
                   .table = &made->table,
                   .name = made->name.c_str(),
                   .summary = made->summary.c_str(),
                   .unit = made->unit.c_str()};
    return {&made->about, made};
}

} // namespace rostrum::python
