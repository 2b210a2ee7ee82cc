#include "python/plugins.hpp"

namespace rostrum::python {
namespace {

struct PythonMetric {
    nb::handle work;
    std::string name;
    std::string summary;
    std::string aspect;
    std::string unit;
    std::vector<std::string> columns;
    std::vector<const char*> column_labels;
    rostrum_plugin about{};
};

rostrum_status measure_in_python(const void* instance, const rostrum_piece* piece,
                                 rostrum_value_sink sink) {
    return to_status([&] {
        if (piece->measured_note_count == 0) return;
        Score score{Piece(*piece)};
        const nb::handle work = static_cast<const PythonMetric*>(instance)->work;
        const auto numbers = in_python([&] { return numbers_of(work(std::move(score))); });
        sink.add(sink.context, numbers.data(), numbers.size());
    });
}

rostrum_shape shape_in_python(const void* instance) {
    const auto& labels = static_cast<const PythonMetric*>(instance)->column_labels;
    return {nullptr, 0, labels.data(), labels.size()};
}

} // namespace

LinkedPlugin metric_plugin(nb::handle about, nb::handle work) {
    static const rostrum_metric table{sizeof(rostrum_metric), ROSTRUM_PER_PIECE, measure_in_python,
                                      shape_in_python};
    const auto made = std::make_shared<PythonMetric>(
        PythonMetric{work, text_of(about.attr("name")), text_of(about.attr("summary")),
                     text_of(about.attr("aspect")), text_of(about.attr("unit")),
                     vector_of<std::string>(about.attr("columns"), text_of)});
    for (const std::string& column : made->columns) made->column_labels.push_back(column.c_str());
    made->about = {.size = sizeof(rostrum_plugin),
                   .kind = ROSTRUM_METRIC,
                   .table = &table,
                   .name = made->name.c_str(),
                   .summary = made->summary.c_str(),
                   .unit = made->unit.c_str(),
                   .aspects = made->aspect.c_str(),
                   .tolerance = nb::cast<double>(about.attr("tolerance"))};
    return {&made->about, made};
}

} // namespace rostrum::python
