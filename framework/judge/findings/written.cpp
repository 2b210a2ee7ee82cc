#include "judge/findings/written.hpp"

namespace rostrum::judge {

results::Location location_of(const Stretch& stretch, const Bars& bars) {
    return {
        {static_cast<std::size_t>(stretch.first + 1), static_cast<std::size_t>(stretch.last + 1)},
        {static_cast<double>(bars.start(stretch.first)),
         static_cast<double>(bars.end(stretch.last))}};
}

Stretch WrittenPiece::whole() const {
    Tick first = heard.end();
    Tick last = 0;
    for (const Track& track : heard.all_tracks()) {
        first = std::min(first, track.notes().front().start);
        last = std::max(last, track.notes().back().start);
    }
    return {bar_at(first), bar_at(std::max(first, last))};
}

results::Location WrittenPiece::locate(const Stretch& stretch) const {
    results::Location location = location_of(stretch, bars);
    for (const Track& track : heard.all_tracks()) {
        if (heard.all_tracks().size() > 1 && std::cmp_not_equal(track.position, stretch.track))
            continue;
        // Musicians count parts from 1, and a tune that stands alone needs no name.
        if (track.name().find_first_not_of(' ') != std::string_view::npos) {
            location.track = std::string(track.name());
        } else if (heard.all_tracks().size() > 1) {
            location.track = "part " + std::to_string(track.position + 1);
        }
        location.track_position = track.position;
    }
    return location;
}

} // namespace rostrum::judge
