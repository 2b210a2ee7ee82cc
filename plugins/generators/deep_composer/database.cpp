#include "deep_composer/database.hpp"

#include <rostrum/random.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

namespace rostrum::generators::composer {
namespace {

std::uint64_t digest(std::uint64_t sum, std::initializer_list<int> numbers) {
    for (const int number : numbers) sum = mix_seed(sum, static_cast<std::uint64_t>(number));
    return sum;
}

/// The same for segments whose notes start alike.
std::uint64_t contour_digest(const Segment& segment) {
    const Kind& kind = segment.kind;
    std::uint64_t sum = digest(0, {kind.numerator, kind.denominator, kind.is_minor ? 1 : 0});
    for (const Span& note : segment.melody) {
        if (note.start >= 0) sum = digest(sum, {note.start, note.value});
    }
    return sum;
}

std::uint64_t segment_digest(const Segment& segment, std::uint64_t contour) {
    std::uint64_t sum = mix_seed(contour, segment.melody.size());
    for (const auto* spans : {&segment.melody, &segment.chords}) {
        for (const auto& [start, end, value] : *spans) sum = digest(sum, {start, end, value});
    }
    return sum;
}

template <class Items> void keep_distinct(Items& items) {
    std::ranges::sort(items);
    items.erase(std::ranges::unique(items).begin(), items.end());
}

bool is_upbeat(const Segment& segment) {
    return segment.melody.empty() || 2 * segment.melody.front().start >= segment.kind.pulses();
}

/// The windows that lie end to end before the last one, which is counted.
int segment_count(const Windows& windows) {
    return (static_cast<int>(windows.segments.size()) + windows.stride - 1) / windows.stride;
}

} // namespace

void Structure::check() const {
    const double sum = beginning_share + middle_share + end_share;
    if (std::abs(sum - 1) > 1e-6) {
        throw UsageError(fmt::format(
            "the shares m_b = {}, m_m = {} and m_e = {} sum to {:.7g}; they must sum to 1",
            beginning_share, middle_share, end_share, sum));
    }
}

Section Structure::section(int position, int segments) const {
    const int body = segments - final_segments;
    if (position >= body) return final_section;
    if (position < std::lround(body * beginning_share)) return beginning;
    return position < std::lround(body * (beginning_share + middle_share)) ? middle : ending;
}

unsigned Structure::groups(int position, int segments) const {
    unsigned bits = 0;
    for (int ahead = 0; ahead <= overlap; ++ahead)
        bits |= 1U << section(position + ahead, segments);
    return bits;
}

Kind kind_of(int numerator, int denominator, bool is_minor) {
    const bool is_duple = numerator == 2 && (denominator == 2 || denominator == 4);
    return is_duple ? Kind{4, 4, is_minor} : Kind{numerator, denominator, is_minor};
}

Windows cut(const Strain& strain, bool is_minor) {
    const Kind written{strain.numerator, strain.denominator, is_minor};
    const Kind kind = kind_of(strain.numerator, strain.denominator, is_minor);
    Windows windows{.segments = {}, .stride = kind == Kind{4, 4, is_minor} ? 2 : 1};
    const int hop = kind.pulses() / windows.stride;
    const int end = (strain.melody.back().start / written.pulses() + 1) * written.pulses();
    for (int from = 0; from + kind.pulses() <= end; from += hop) {
        const int to = from + kind.pulses();
        windows.segments.push_back({kind, spans_within(strain.melody, from, to, -1),
                                    spans_within(strain.chords, from, to, 0)});
    }
    return windows;
}

/// Segments are known by their digests, so that none is held twice.
struct Database::Numbering {
    std::unordered_map<std::uint64_t, SegmentId> segments;
    std::unordered_map<std::uint64_t, std::uint32_t> contours;
};

Database::Database(std::vector<Tune> tunes, const Structure& structure,
                   const std::function<void()>& poll)
    : tunes_(std::move(tunes)) {
    Numbering numbering;
    for (std::uint32_t tune = 0; tune < tunes_.size(); ++tune) {
        poll();
        add_tune(tune, structure, numbering);
    }
    keep_distinct(pairs_);
    keep_distinct(joins_);
}

Segment Database::segment(SegmentId id) const {
    const Entry& entry = entries_[id];
    const auto unpack = [&](std::size_t first, std::size_t count) {
        std::vector<Span> spans;
        spans.reserve(count);
        for (const auto& [start, end, value] : std::span(spans_).subspan(first, count))
            spans.push_back({start, end, value});
        return spans;
    };
    return {entry.kind, unpack(entry.first_span, entry.notes),
            unpack(entry.first_span + entry.notes, entry.chords)};
}

bool Database::is_quotation(SegmentId first, SegmentId second) const {
    return std::ranges::binary_search(joins_,
                                      std::pair(entries_[first].contour, entries_[second].contour));
}

SegmentId Database::add_segment(const Segment& segment, std::uint32_t tune, Numbering& numbering) {
    const std::uint64_t contour = contour_digest(segment);
    const auto [known, is_new] = numbering.segments.try_emplace(
        segment_digest(segment, contour), static_cast<SegmentId>(entries_.size()));
    if (!is_new) return known->second;
    entries_.push_back(
        {.kind = segment.kind,
         .first_span = spans_.size(),
         .notes = static_cast<std::uint16_t>(segment.melody.size()),
         .chords = static_cast<std::uint16_t>(segment.chords.size()),
         .source = tune,
         .contour = numbering.contours.try_emplace(contour, known->second).first->second});
    for (const auto* spans : {&segment.melody, &segment.chords}) {
        for (const auto& [start, end, value] : *spans) {
            spans_.push_back({static_cast<std::int16_t>(start), static_cast<std::int16_t>(end),
                              static_cast<std::int16_t>(value)});
        }
    }
    return known->second;
}

void Database::add_tune(std::uint32_t tune, const Structure& structure, Numbering& numbering) {
    std::vector<Windows> strains;
    int segments = 0;
    for (const Strain& strain : tunes_[tune].strains) {
        strains.push_back(cut(strain, tunes_[tune].is_minor));
        segments += segment_count(strains.back());
    }
    bool has_opened = false;
    int passed = 0;
    for (const Windows& windows : strains) {
        const int count = static_cast<int>(windows.segments.size());
        passed += segment_count(windows);
        std::vector<SegmentId> ids;
        std::vector<unsigned> groups;
        for (int window = 0; window < count; ++window) {
            // A window that straddles two segments shares the position of the earlier.
            const int from_last = count - 1 - window;
            const int position =
                std::max(0, passed - 1 - (from_last + windows.stride - 1) / windows.stride);
            const Segment& segment = windows.segments[window];
            const SegmentId id = add_segment(segment, tune, numbering);
            ids.push_back(id);
            groups.push_back(structure.groups(position, segments));
            Entry& entry = entries_[id];
            entry.groups |= groups.back();
            if (const int before = window - windows.stride; before >= 0) {
                pairs_.push_back({ids[before], id, structure.section(position, segments),
                                  groups[before] & groups.back()});
                joins_.emplace_back(entries_[ids[before]].contour, entry.contour);
            }
            const bool is_last = position == segments - 1;
            const bool is_silent = has_opened ? segment.melody.empty() : is_upbeat(segment);
            if (from_last % windows.stride != 0 || (is_silent && !is_last)) continue;
            if (!std::exchange(has_opened, true)) courses_.push_back({tune, {}});
            courses_.back().segments.push_back(id);
            entry.playable |= groups.back();
            entry.closes = entry.closes || is_last;
        }
    }
}

} // namespace rostrum::generators::composer
