#include "alignment.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace rostrum::copying {
namespace {

/// A note that is found gains 1, so a stretch holds if three notes of four are.
constexpr int cost_of_miss = 3;
/// The walk ends when it has fallen so far below its best, and goes back to there.
constexpr int deepest_fall = 24;
/// One early or late note moves the expected times by this share of its error.
constexpr double pull = 0.2;
/// No more notes are searched for each note, however dense the source is.
constexpr std::ptrdiff_t widest_search = 64;

/// Maps the candidate's time to the source's.
class TimeMap {
public:
    TimeMap(Points seed, Points source_seed)
        : origin_((seed.front().time + seed.back().time) / 2.0),
          source_origin_((source_seed.front().time + source_seed.back().time) / 2.0),
          seed_length_(duration_of(seed)), slope_(duration_of(source_seed) / seed_length_),
          time_(origin_), source_time_(source_origin_) {}

    double slope() const { return slope_; }
    double origin() const { return origin_; }
    double at(double time) const { return source_time_ + (time - time_) * slope_; }

    void learn(double time, double error) {
        source_time_ = at(time) + pull * error;
        time_ = time;
        if (std::abs(time - origin_) > seed_length_)
            slope_ = std::max((source_time_ - source_origin_) / (time - origin_), slope_ / 2);
    }

    /// Goes back to the seed, and keeps the tempo that was learnt.
    void rewind() {
        time_ = origin_;
        source_time_ = source_origin_;
    }

private:
    double origin_;
    double source_origin_;
    double seed_length_;
    double slope_;
    double time_;
    double source_time_;
};

class Walker {
public:
    Walker(Points source_notes, TimeMap map, int semitones, float tolerance)
        : source_(source_notes), map_(map), semitones_(semitones), tolerance_(tolerance),
          cursor_(source_.begin()) {}

    /// Returns how many of the notes, which lead away from the seed, belong to the alignment.
    template <class Iterator> std::size_t walk(const Iterator& first, const Iterator& last) {
        map_.rewind();
        int score = 0;
        int best = 0;
        std::size_t length = 0;
        std::size_t kept = found_.size();
        TimeMap best_map = map_;
        for (Iterator note = first; note != last && score > best - deepest_fall; ++note) {
            score += seek(*note) ? 1 : -cost_of_miss;
            if (score <= best) continue;
            best = score;
            length = static_cast<std::size_t>(note - first) + 1;
            kept = found_.size();
            best_map = map_;
        }
        found_.resize(kept);
        map_ = best_map;
        return length;
    }

    std::span<const Point* const> found() const { return found_; }

private:
    /// To the first note from `time` on, which is nearly always a few steps away.
    void move_cursor(double time) {
        for (std::ptrdiff_t steps = 0; steps < widest_search; ++steps) {
            if (cursor_ != source_.end() && cursor_->time < time)
                ++cursor_;
            else if (cursor_ != source_.begin() && cursor_[-1].time >= time)
                --cursor_;
            else
                return;
        }
        cursor_ = std::ranges::partition_point(
            source_, [time](const Point& note) { return note.time < time; });
    }

    bool seek(const Point& note) {
        const double expected = map_.at(note.time);
        const double reach = tolerance_ * map_.slope();
        move_cursor(expected - reach);
        const Point* nearest = nullptr;
        const auto last = cursor_ + std::min(source_.end() - cursor_, widest_search);
        for (auto other = cursor_; other != last && other->time <= expected + reach; ++other) {
            if (other->pitch + semitones_ != note.pitch) continue;
            if (nearest == nullptr || other->time - expected < expected - nearest->time)
                nearest = &*other;
        }
        if (nearest == nullptr) return false;
        map_.learn(note.time, nearest->time - expected);
        found_.push_back(nearest);
        return true;
    }

    Points source_;
    TimeMap map_;
    int semitones_;
    double tolerance_;
    Points::iterator cursor_;
    std::vector<const Point*> found_;
};

/// A melody that is taken alone keeps all of its own track, and none of the others.
float kept_share_of(Points source_notes, std::span<const Point* const> found) {
    std::array<std::size_t, 256> notes{};
    std::array<std::size_t, 256> kept{};
    for (const Point& note : source_notes) ++notes[note.track];
    for (const Point* note : found) ++kept[note->track];
    float sum = 0;
    for (std::size_t track = 0; track < notes.size(); ++track) {
        if (kept[track] == 0) continue;
        const auto own = static_cast<float>(kept[track]);
        sum += own * std::min(own / static_cast<float>(notes[track]), 1.0F);
    }
    return sum / static_cast<float>(found.size());
}

} // namespace

Alignment align(Points notes, Points seed, Points source_notes, Points source_seed,
                float tolerance) {
    const int semitones = seed.front().pitch - source_seed.front().pitch;
    const TimeMap map(seed, source_seed);
    const auto origin = static_cast<std::int32_t>(map.origin());
    const auto middle = between(notes, origin, origin).begin();
    Walker walker(source_notes, map, semitones, tolerance);
    const std::size_t ahead = walker.walk(middle, notes.end());
    const std::size_t back = walker.walk(std::reverse_iterator(middle), notes.rend());
    if (walker.found().empty()) return {};
    const auto [first, last] = std::ranges::minmax(walker.found());
    const Points source_span(first, last + 1);
    return {.notes = {middle - static_cast<std::ptrdiff_t>(back), back + ahead},
            .source_notes = source_span,
            .semitones = semitones,
            .found_share =
                static_cast<float>(walker.found().size()) / static_cast<float>(back + ahead),
            .kept_share = kept_share_of(source_span, walker.found())};
}

} // namespace rostrum::copying
