#include "judge/findings/written.hpp"

namespace rostrum::judge {

results::Location location_of(const Stretch& stretch, const Bars& bars) {
    return {
        {static_cast<std::size_t>(stretch.first + 1), static_cast<std::size_t>(stretch.last + 1)},
        {static_cast<double>(bars.start(stretch.first)),
         static_cast<double>(bars.end(stretch.last))}};
}

Stretch WrittenPiece::stretch_of(const rostrum_place& place, const Piece& version) const {
    return {bar_at(place.start),
            bar_at(std::clamp(version.end(), place.start, std::max(place.start, place.end - 1))),
            place.track < 0 ? place.track
                            : static_cast<int>(version.all_tracks()[place.track].position)};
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
        location.track = track.name().empty() ? "track " + std::to_string(track.position)
                                              : std::string(track.name());
        location.track_position = track.position;
    }
    return location;
}

} // namespace rostrum::judge
