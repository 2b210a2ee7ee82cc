#include "python/plugins.hpp"

#include <rostrum/music/bars.hpp>

namespace rostrum::python {
namespace {

struct PythonMetric {
    nb::handle work;
    std::string name;
    std::string summary;
    std::string aspect;
    std::string unit;
    std::string too_high;
    std::string too_low;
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

/// Each finding comes as its text, whether it counts bars or ticks, its two ends, track and size.
rostrum_status find_in_python(const void* instance, const rostrum_piece* piece,
                              rostrum_finding_sink sink) {
    return to_status([&] {
        if (piece->measured_note_count == 0) return;
        Score score{Piece(*piece)};
        const Bars bars{Piece(*piece)};
        const nb::handle work = static_cast<const PythonMetric*>(instance)->work;
        in_python([&] {
            for (const nb::handle found : work(std::move(score), true)) {
                const std::string text = text_of(found[0]);
                rostrum_place place{nb::cast<Tick>(found[2]), nb::cast<Tick>(found[3]),
                                    nb::cast<std::int32_t>(found[4])};
                if (nb::cast<bool>(found[1])) {
                    if (place.start > bars.count())
                        throw Error("a finding names bar " + std::to_string(place.start) +
                                    ", and the last is " + std::to_string(bars.count()));
                    place = {bars.start(place.start - 1),
                             bars.start(std::min(place.end, bars.count())), place.track};
                }
                const rostrum_finding finding{place, text.c_str(), nb::cast<double>(found[5])};
                sink.add(sink.context, &finding);
            }
        });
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
    static const rostrum_metric finding_table{.size = sizeof(rostrum_metric),
                                              .scope = ROSTRUM_PER_PIECE,
                                              .measure = measure_in_python,
                                              .shape = shape_in_python,
                                              .find = find_in_python};
    const auto made = std::make_shared<PythonMetric>(PythonMetric{
        work, text_of(about.attr("name")), text_of(about.attr("summary")),
        text_of(about.attr("aspect")), text_of(about.attr("unit")), text_of(about.attr("too_high")),
        text_of(about.attr("too_low")), vector_of<std::string>(about.attr("columns"), text_of)});
    for (const std::string& column : made->columns) made->column_labels.push_back(column.c_str());
    made->about = {.size = sizeof(rostrum_plugin),
                   .kind = ROSTRUM_METRIC,
                   .table = about.attr("find").is_none() ? &table : &finding_table,
                   .name = made->name.c_str(),
                   .summary = made->summary.c_str(),
                   .unit = made->unit.c_str(),
                   .aspects = made->aspect.c_str(),
                   .tolerance = nb::cast<double>(about.attr("tolerance")),
                   .too_high = made->too_high.c_str(),
                   .too_low = made->too_low.c_str()};
    return {&made->about, made};
}

} // namespace rostrum::python
