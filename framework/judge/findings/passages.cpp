#include "judge/findings/passages.hpp"

#include "judge/findings/finder.hpp"

namespace rostrum::judge {
namespace {

constexpr std::int64_t longest_passage = 16;

/// So many bars around one, as far as the piece has them.
Stretch bars_from(std::int64_t first, std::int64_t count, const Stretch& whole) {
    first = std::max(whole.first, std::min(first, whole.last - count + 1));
    return {first, std::min(first + count - 1, whole.last)};
}

/// Around the bar of which the metrics say the text most strongly, if they point at bars.
std::optional<Stretch> marked_passage(const Signals& signals, const std::string& text,
                                      const Stretch& whole) {
    constexpr std::int64_t length = 4;
    std::map<std::int64_t, std::map<int, float>> sizes;
    for (const StatedFault& fault : signals.stated) {
        if (fault.text == text) sizes[fault.stretch.first][fault.stretch.track] += 1;
    }
    for (const Signal& signal : signals.sized) {
        if (signal.text != text || signal.bars.empty()) continue;
        const float largest = std::ranges::max(signal.bars, {}, &Signal::Bar::size).size;
        for (const auto& [bar, size, track] : signal.bars) sizes[bar][track] += size / largest;
    }
    std::optional<Stretch> best;
    float most = 0;
    for (const auto& [bar, own] : sizes) {
        Stretch stretch = bars_from(bar - 1, length, whole);
        std::map<int, float> by_track;
        float sum = 0;
        for (auto at = sizes.lower_bound(stretch.first);
             at != sizes.end() && at->first <= stretch.last; ++at) {
            for (const auto& [track, size] : at->second) {
                by_track[track] += size;
                sum += size;
            }
        }
        if (sum <= most) continue;
        for (const auto& [track, size] : by_track) {
            if (size > 0.6F * sum) stretch.track = track;
        }
        most = sum;
        best = stretch;
    }
    return best;
}

} // namespace

std::size_t piece_that_shows(const Symptom& symptom, std::span<const HeardPiece> pieces,
                             const Norms& norms) {
    std::vector<std::pair<float, std::size_t>> ranked;
    std::vector<float> own(norms.width());
    for (std::size_t i = 0; i < pieces.size(); ++i) {
        if (pieces[i].excerpts.empty()) continue;
        norms.deviations(pieces[i].excerpts.front(), own);
        ranked.emplace_back(symptom.is_above ? -own[symptom.column] : own[symptom.column], i);
    }
    std::ranges::sort(ranked);
    // A fault of a few pieces is shown by one of those.
    const auto showing = std::ranges::count_if(
        ranked, [&](const auto& piece) { return piece.first < 0.6F * ranked.front().first; });
    return ranked[std::min<std::size_t>(ranked.size() / 10, showing / 2)].second;
}

Stretch passage_that_shows(const Symptom& symptom, const Judge& judge, const WrittenPiece& piece,
                           const HeardPiece& heard, const Norms& norms) {
    const Panel& panel = judge.panel();
    const Column& column = panel.columns()[symptom.column];
    const std::string text = panel.members()[column.member].complaint(symptom.is_above);
    const std::uint64_t family = heard.excerpts.front().family;
    const Stretch whole = piece.whole();
    const Signals signals(judge, piece, family, [&](std::size_t other) {
        const PanelMember& member = panel.members()[panel.columns()[other].member];
        return member.complaint(true) == text || member.complaint(false) == text;
    });
    if (const auto marked = marked_passage(signals, text, whole)) return *marked;
    // Otherwise a few passages are heard by themselves. Form needs longer to show.
    constexpr std::int64_t most_tried = 4;
    const std::int64_t length = panel.aspects()[column.aspect] == "form" ? longest_passage : 8;
    const std::int64_t passages = (whole.size() + length - 1) / length;
    const std::int64_t tried = std::min(passages, most_tried);
    Stretch best = bars_from(whole.first, length, whole);
    float most = 0;
    for (std::int64_t i = 0; i < tried && tried > 1; ++i) {
        const Stretch stretch =
            bars_from(whole.first + i * passages / tried * length, length, whole);
        const float deviation =
            deviations_in(judge, piece, stretch, family, norms)[symptom.column] *
            (symptom.is_above ? 1.0F : -1.0F);
        if (deviation > most) best = stretch;
        most = std::max(most, deviation);
    }
    return best;
}

Stretch opening_of(const WrittenPiece& piece) {
    return bars_from(0, 8, piece.whole());
}

Setting::Setting(const WrittenPiece& piece)
    : bars_(piece.bars), whole_(piece.whole()),
      bar_quarters_(quarters_per_bar(bars_.metre((whole_.first + whole_.last) / 2))),
      bar_seconds_((piece.heard.seconds(piece.start_of(whole_.last + 1)) -
                    piece.heard.seconds(piece.start_of(whole_.first))) /
                   static_cast<double>(whole_.size())) {
    for (const Track& track : piece.heard.all_tracks()) {
        Part& part = parts_.emplace_back(piece.locate({.track = static_cast<int>(track.position)}));
        Tick next_bar = 0;
        for (const Note& note : track.notes()) {
            if (note.start < next_bar) continue;
            part.bars.push_back(piece.bar_at(note.start));
            next_bar = piece.start_of(part.bars.back() + 1);
        }
    }
}

double Setting::distance_to(const Setting& other) const {
    const auto doublings = [](auto a, auto b) {
        return std::abs(
            std::log2((static_cast<double>(a) + 0.01) / (static_cast<double>(b) + 0.01)));
    };
    return (bar_quarters_ == other.bar_quarters_ ? 0 : 1) +
           doublings(bar_seconds_, other.bar_seconds_) +
           doublings(parts_.size(), other.parts_.size()) +
           (whole_.size() < std::min<std::int64_t>(other.whole_.size(), longest_passage) ? 1 : 0);
}

results::Location Setting::passage_like(const results::Location& theirs,
                                        const Setting& other) const {
    const auto length = static_cast<std::int64_t>(theirs.bars[1] - theirs.bars[0] + 1);
    const auto their_first = static_cast<std::int64_t>(theirs.bars[0] - 1);
    const std::int64_t room = std::max<std::int64_t>(whole_.size() - length, 0);
    const std::int64_t their_room = std::max<std::int64_t>(other.whole_.size() - length, 1);
    std::int64_t into = (their_first - other.whole_.first) * room / their_room;
    // Phrases tend to begin every four bars, and an ending is held against an ending.
    if (into < room) into -= into % 4;
    const auto named = [&](const auto& key) {
        return std::ranges::find(parts_, key(theirs),
                                 [&](const Part& part) { return key(part.location); });
    };
    auto part = named([](const auto& at) { return at.track.value_or(""); });
    if (part == parts_.end())
        part = named([](const auto& at) { return at.track_position.value_or(SIZE_MAX); });
    const bool has_part = part != parts_.end();
    // It starts where the track plays, or else the busiest.
    const auto& played =
        (has_part ? *part : *std::ranges::max_element(parts_, {}, [](const Part& own) {
            return own.bars.size();
        })).bars;
    const auto next = std::ranges::lower_bound(played, whole_.first + into);
    const Stretch stretch = bars_from(next == played.end() ? played.back() : *next, length, whole_);
    results::Location location = location_of(stretch, bars_);
    if (has_part) {
        location.track = part->location.track;
        location.track_position = part->location.track_position;
    }
    return location;
}

} // namespace rostrum::judge
