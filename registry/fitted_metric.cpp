#include <registry/activity.hpp>
#include <registry/fitted_metric.hpp>

#include <fmt/format.h>

namespace rostrum::registry {

FittedMetric::FittedMetric(Configured plugin) : MetricHandle(std::move(plugin)) {
    constexpr std::uint64_t most_cells = 65'536;
    const auto describe = table<rostrum_metric>().alphabet;
    alphabet_ = describe ? describe(instance()) : rostrum_alphabet{};
    const std::uint64_t cells = std::uint64_t{alphabet_.contexts} * alphabet_.symbols;
    if (cells == 0 || cells > most_cells) {
        throw UsageError(fmt::format("{}: its alphabet has {} cells, and must have from 1 to {}",
                                     manifest().name, cells, most_cells));
    }
}

void FittedMetric::send_events(const Piece& piece, rostrum_event_sink sink) const {
    const Activity activity(manifest().name.c_str(), piece.abi().name);
    const rostrum_status status = table<rostrum_metric>().observe(instance(), &piece.abi(), sink);
    if (status.code != ROSTRUM_OK)
        throw_if_failed(status, fmt::format("{} failed on '{}': ", manifest().name, piece.name()));
}

void FittedMetric::check_cell(std::uint16_t cell, const Piece& piece) const {
    if (cell >= alphabet_.contexts * alphabet_.symbols)
        throw Error(fmt::format("{} gave an event outside its alphabet for '{}'", manifest().name,
                                piece.name()));
}

void FittedMetric::observe(const Piece& piece, std::vector<std::uint16_t>& cells) const {
    const std::size_t first = cells.size();
    send_events(piece, {.context = &cells,
                        .add = [](void* self, const std::uint16_t* more, std::size_t count) {
                            auto& all = *static_cast<std::vector<std::uint16_t>*>(self);
                            all.insert(all.end(), more, more + count);
                        }});
    std::uint16_t highest = 0;
    for (const std::uint16_t cell : std::span(cells).subspan(first))
        highest = std::max(highest, cell);
    check_cell(highest, piece);
}

std::vector<PlacedEvent> FittedMetric::locate(const Piece& piece) const {
    std::vector<PlacedEvent> events;
    send_events(piece,
                {.context = &events,
                 .add = [](void*, const std::uint16_t*, std::size_t) {},
                 .add_at =
                     [](void* self, std::uint16_t cell, const rostrum_place* place) {
                         static_cast<std::vector<PlacedEvent>*>(self)->push_back({cell, *place});
                     }});
    for (const auto& [cell, place] : events) {
        check_cell(cell, piece);
        check_place(place, piece);
    }
    return events;
}

} // namespace rostrum::registry
