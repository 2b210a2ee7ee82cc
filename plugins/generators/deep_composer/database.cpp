#include "deep_composer/database.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>

namespace rostrum::generators::composer {
namespace {

Segment contour_of(const Segment& segment) {
    Segment contour{segment.kind, {}, {}};
    for (const Span& note : segment.melody) {
        if (note.start >= 0) contour.melody.push_back({note.start, 0, note.value});
    }
    return contour;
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

struct Database::Numbering {
    std::map<Segment, SegmentId> segments;
    std::map<Segment, std::uint32_t> contours;
};

Database::Database(std::vector<Tune> tunes, const Structure& structure,
                   const std::function<void()>& poll)
    : tunes_(std::move(tunes)) {
    Numbering numbering;
    for (std::uint32_t tune = 0; tune < tunes_.size(); ++tune) {
        poll();
        add_tune(tune, structure, numbering);
    }
    std::ranges::sort(pairs_);
    pairs_.erase(std::ranges::unique(pairs_).begin(), pairs_.end());
}

bool Database::is_quotation(SegmentId first, SegmentId second) const {
    return joins_.contains({entries_[first].contour, entries_[second].contour});
}

SegmentId Database::add_segment(Segment segment, std::uint32_t tune, Numbering& numbering) {
    const auto [known, is_new] =
        numbering.segments.try_emplace(segment, static_cast<SegmentId>(entries_.size()));
    if (is_new) {
        const auto contour =
            numbering.contours.try_emplace(contour_of(segment), known->second).first->second;
        entries_.push_back({.segment = std::move(segment), .source = tune, .contour = contour});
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
    for (Windows& windows : strains) {
        const int count = static_cast<int>(windows.segments.size());
        passed += segment_count(windows);
        std::vector<SegmentId> ids;
        std::vector<unsigned> groups;
        for (int window = 0; window < count; ++window) {
            // A window that straddles two segments shares the position of the earlier.
            const int from_last = count - 1 - window;
            const int position =
                std::max(0, passed - 1 - (from_last + windows.stride - 1) / windows.stride);
            const SegmentId id = add_segment(std::move(windows.segments[window]), tune, numbering);
            ids.push_back(id);
            groups.push_back(structure.groups(position, segments));
            Entry& entry = entries_[id];
            entry.groups |= groups.back();
            if (const int before = window - windows.stride; before >= 0) {
                pairs_.push_back({ids[before], id, structure.section(position, segments),
                                  groups[before] & groups.back()});
                joins_.emplace(entries_[ids[before]].contour, entry.contour);
            }
            const bool is_last = position == segments - 1;
            const bool is_silent =
                has_opened ? entry.segment.melody.empty() : is_upbeat(entry.segment);
            if (from_last % windows.stride != 0 || (is_silent && !is_last)) continue;
            if (!std::exchange(has_opened, true)) openings_.push_back({id, tune});
            entry.playable |= groups.back();
            entry.closes = entry.closes || is_last;
        }
    }
}

} // namespace rostrum::generators::composer
