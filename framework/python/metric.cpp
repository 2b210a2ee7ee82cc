#include "python/metric.hpp"

namespace rostrum::python {
namespace {

struct PythonMetric {
    /// It is borrowed, so that a thread without the GIL may destroy this.
    nb::handle object;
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
        Score score{Piece(*piece)};
        const nb::gil_scoped_acquire gil;
        try {
            const nb::handle object = static_cast<const PythonMetric*>(instance)->object;
            const auto numbers =
                vector_of<double>(object.attr("measure")(std::move(score)),
                                  [](nb::handle number) { return nb::cast<double>(number); });
            sink.add(sink.context, numbers.data(), numbers.size());
        } catch (const nb::python_error& error) {
            throw Error(text_of(nb::repr(error.value())));
        }
    });
}

rostrum_shape shape_in_python(const void* instance) {
    const auto& labels = static_cast<const PythonMetric*>(instance)->column_labels;
    return {nullptr, 0, labels.data(), labels.size()};
}

} // namespace

LinkedPlugin plugin_of(nb::handle metric) {
    static const rostrum_metric table{sizeof(rostrum_metric), ROSTRUM_PER_PIECE, measure_in_python,
                                      shape_in_python};
    const auto made = std::make_shared<PythonMetric>(
        PythonMetric{metric, text_of(metric.attr("name")), text_of(metric.attr("summary")),
                     text_of(metric.attr("aspect")), text_of(metric.attr("unit")),
                     vector_of<std::string>(metric.attr("columns"), text_of)});
    for (const std::string& column : made->columns) made->column_labels.push_back(column.c_str());
    made->about = {.size = sizeof(rostrum_plugin),
                   .kind = ROSTRUM_METRIC,
                   .table = &table,
                   .name = made->name.c_str(),
                   .summary = made->summary.c_str(),
                   .unit = made->unit.c_str(),
                   .aspects = made->aspect.c_str(),
                   .tolerance = nb::cast<double>(metric.attr("tolerance"))};
    return {&made->about, made};
}

} // namespace rostrum::python
