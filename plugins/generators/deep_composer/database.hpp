#pragma once

#include "deep_composer/tune.hpp"

#include <array>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

namespace rostrum::generators::composer {

enum Section : std::uint8_t { beginning, middle, ending, final_section, section_count };
inline constexpr std::array sections{beginning, middle, ending, final_section};

/// The second phase of segmentation: where in a song a segment lies.
struct Structure {
    int final_segments = 1;
    double beginning_share = 0.4;
    double middle_share = 0.4;
    double end_share = 0.2;
    int overlap = 1;

    /// Throws unless the shares sum to 1.
    void check() const;
    [[nodiscard]] Section section(int position, int segments) const;
    /// One bit for the segment's own section, and one for each that it joins by the overlap.
    [[nodiscard]] unsigned groups(int position, int segments) const;
};

/// Only segments of one kind are joined. 2/4 and 2/2 count as 4/4.
struct Kind {
    int numerator = 4;
    int denominator = 4;
    bool is_minor = false;

    [[nodiscard]] int pulses() const { return 4 * pulses_per_quarter * numerator / denominator; }
    auto operator<=>(const Kind&) const = default;
};

Kind kind_of(int numerator, int denominator, bool is_minor);

/// Four beats, or one bar. A note that is held from before starts at -1.
struct Segment {
    Kind kind;
    std::vector<Span> melody;
    std::vector<Span> chords;

    auto operator<=>(const Segment&) const = default;
};

using SegmentId = std::uint32_t;

/// A span within a segment, as the database keeps it.
struct PackedSpan {
    std::int16_t start = 0;
    std::int16_t end = 0;
    std::int16_t value = 0;
};

/// A distinct segment, and what it does in the tunes that hold it.
struct Entry {
    Kind kind;
    std::size_t first_span = 0; ///< Its notes, and then its chords, start here in the database's
    std::uint16_t notes = 0;
    std::uint16_t chords = 0;
    std::uint32_t source = 0;  ///< The first tune that holds it
    std::uint32_t contour = 0; ///< Shared by segments whose notes start alike, whatever the chords
    unsigned groups = 0;
    unsigned playable = 0; ///< The groups in which it stands in step with the tune's last segment
    bool closes = false;
};

/// A segment and the one that starts where it ends.
struct Pair {
    SegmentId first = 0;
    SegmentId second = 0;
    Section section = beginning; ///< This is the second segment's section.
    unsigned groups = 0;         ///< A bit is set for each section that holds both.

    auto operator<=>(const Pair&) const = default;
};

/// A tune as the segments that lie end to end in it, from the first after any upbeat.
struct Course {
    std::uint32_t tune = 0;
    std::vector<SegmentId> segments;
};

/// The distinct segments of some tunes, numbered in order of appearance, so that more tunes move
/// none.
class Database {
public:
    /// `poll` is called before each tune, and may throw to cancel.
    Database(
        std::vector<Tune> tunes, const Structure& structure,
        const std::function<void()>& poll = [] {});

    [[nodiscard]] const std::vector<Tune>& tunes() const { return tunes_; }
    [[nodiscard]] const std::vector<Entry>& entries() const { return entries_; }
    /// No pair is listed twice.
    [[nodiscard]] const std::vector<Pair>& pairs() const { return pairs_; }
    [[nodiscard]] const std::vector<Course>& courses() const { return courses_; }
    [[nodiscard]] Segment segment(SegmentId id) const;
    [[nodiscard]] std::span<const PackedSpan> melody(SegmentId id) const {
        return std::span(spans_).subspan(entries_[id].first_span, entries_[id].notes);
    }
    /// Whether some tune plays these two melodies one after the other.
    [[nodiscard]] bool is_quotation(SegmentId first, SegmentId second) const;

private:
    struct Numbering;
    void add_tune(std::uint32_t tune, const Structure& structure, Numbering& numbering);
    SegmentId add_segment(const Segment& segment, std::uint32_t tune, Numbering& numbering);

    std::vector<Tune> tunes_;
    std::vector<Entry> entries_;
    std::vector<Pair> pairs_;
    std::vector<PackedSpan> spans_;
    std::vector<Course> courses_;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> joins_; ///< Of contours, sorted
};

/// The first phase of segmentation: a strain's windows, of which the last ends with its last bar.
struct Windows {
    std::vector<Segment> segments;
    /// Windows from one segment to its successor: 2 where they overlap by two beats, else 1.
    int stride = 1;
};
Windows cut(const Strain& strain, bool is_minor);

} // namespace rostrum::generators::composer
