#include "finders.hpp"

#include "../common/complaints.hpp"
#include "reduction/reduction.hpp"

#include <numeric>

namespace rostrum::judge {
namespace {

/// A note's own surroundings reach so many quarters each way.
constexpr Tick near_quarters = 4;
/// With fewer notes away from a place, nothing is known of what is usual.
constexpr float fewest_others = 12;

/// A note, as a weight in one of at most 128 classes.
struct Item {
    Tick start;
    std::uint32_t track;
    std::uint8_t value;
    float weight = 1;

    Item(const Note& note, double own_value, float own_weight = 1)
        : start(note.start), track(note.track),
          value(static_cast<std::uint8_t>(std::clamp(own_value, 0.0, 127.0))), weight(own_weight) {}
    Place place() const { return {start, start, static_cast<int>(track)}; }
};

struct Histogram {
    void add(const Item& item, float times) {
        weights[item.value] += times * item.weight;
        total += times * item.weight;
    }

    std::array<float, 128> weights{};
    float total = 0;
};

Histogram histogram_of(std::span<const Item> items) {
    Histogram all;
    for (const Item& item : items) all.add(item, 1);
    return all;
}

/// The items within some ticks of a time that only moves on.
class Window : public Histogram {
public:
    Window(std::span<const Item> items, Tick reach) : items_(items), reach_(reach) {}

    void move_to(Tick now) {
        while (end_ < items_.size() && items_[end_].start - now < reach_) add(items_[end_++], 1);
        while (now - items_[first_].start >= reach_) add(items_[first_++], -1);
    }

private:
    std::span<const Item> items_;
    Tick reach_;
    std::size_t first_ = 0;
    std::size_t end_ = 0;
};

/// Long notes are heard more, though not in proportion. Weights are in sixteenths, so that sums of
/// them are exact.
float prominence(const Piece& piece, const Note& note) {
    const double quarters = std::clamp(piece.quarters(length(note)), 0.25, 2.0);
    return std::floor(16 * std::sqrt(static_cast<float>(quarters))) / 16;
}

/// How far a value may lie outside the usual range, and the further distance that has size 1.
struct Margin {
    const char* above;
    const char* below;
    int allowance;
    double unit;
};

/// Points at the items whose values lie outside the range of the others.
void find_extremes(const Piece& piece, std::span<const Item> items, const Margin& margin,
                   Findings& findings) {
    constexpr float outer_share = 0.02F;
    const auto [lowest, highest] = std::ranges::minmax(items, {}, &Item::value);
    if (highest.value - lowest.value <= margin.allowance) return;
    const Histogram all = histogram_of(items);
    std::array<float, 129> lower{};
    std::partial_sum(all.weights.begin(), all.weights.end(), lower.begin() + 1);
    Window near(items, near_quarters * piece.ticks_per_quarter());
    for (const Item& item : items) {
        near.move_to(item.start);
        const float others = all.total - near.total;
        if (others < fewest_others) continue;
        for (const int inwards : {-1, 1}) {
            const char* text = inwards < 0 ? margin.above : margin.below;
            const int edge = item.value + inwards * margin.allowance;
            if (!text || edge < 0 || edge > 127) continue;
            // Most items are settled by this bound alone.
            const float beyond = inwards < 0 ? all.total - lower[edge] : lower[edge + 1];
            if (beyond - near.total > outer_share * others) continue;
            int value = inwards < 0 ? highest.value : lowest.value;
            float passed = all.weights[value] - near.weights[value];
            while (passed <= outer_share * others) {
                value += inwards;
                passed += all.weights[value] - near.weights[value];
            }
            findings.add(item.place(), text,
                         item.weight * std::min((value - edge) * inwards / margin.unit, 3.0));
        }
    }
}

/// The same in each track, for a value of each onset.
template <class ValueOf>
void find_extreme_onsets(const Piece& piece, std::span<const Track> tracks, const Margin& margin,
                         Findings& findings, ValueOf value_of) {
    std::vector<Item> items;
    for (const Track& track : tracks) {
        items.clear();
        const auto onsets = track.onsets();
        for (std::size_t i = 0; i < onsets.size(); ++i)
            items.emplace_back(track.top(onsets[i]), value_of(track, i));
        find_extremes(piece, items, margin, findings);
    }
}

std::span<const Track> pitched_tracks(const Piece& piece) {
    return piece.all_tracks().first(piece.all_tracks().size() - piece.drums().size());
}

const Note& top_at(const Track& track, std::size_t onset) {
    return track.top(track.onsets()[onset]);
}

/// In doublings, how far a share lies below `usual`.
double rarity(float share, float usual) {
    return share >= usual ? 0 : std::log2(1.125F * usual / (share + usual / 8));
}

void find_rests_in(const Piece& piece, const Track& voice, int track, Findings& findings) {
    std::vector<Place> rests;
    Tick until = voice.notes().front().start;
    for (const Note& note : voice.notes()) {
        if (piece.quarters(note.start - until) >= 1.5) rests.emplace_back(until, note.start, track);
        until = std::max(until, note.end);
    }
    const auto quarters = [&](const Place& rest) { return piece.quarters(rest.end - rest.start); };
    std::ranges::sort(rests, {}, quarters);
    for (const Place& rest : rests) {
        const auto as_long =
            rests.end() - std::ranges::lower_bound(rests, 0.6 * quarters(rest), {}, quarters);
        findings.add(rest, complaints::gaps,
                     std::min(quarters(rest), 8.0) / static_cast<double>(as_long) /
                         (track == ROSTRUM_ALL_TRACKS ? 1 : 2));
    }
}

} // namespace

void find_notes_out_of_key(const Piece& piece, Findings& findings) {
    constexpr Tick key_quarters = 24;
    if (piece.tracks().empty()) return;
    std::vector<Item> items;
    for (const Note& note : piece.pooled().notes()) {
        if (!piece.all_tracks()[note.track].is_drums)
            items.emplace_back(note, note.pitch % 12, prominence(piece, note));
    }
    const Histogram all = histogram_of(items);
    Window near(items, near_quarters * piece.ticks_per_quarter());
    Window around(items, key_quarters * piece.ticks_per_quarter());
    for (const Item& item : items) {
        near.move_to(item.start);
        around.move_to(item.start);
        if (all.total - near.total < fewest_others) continue;
        const auto share_in = [&](const Histogram& wider) {
            return (wider.weights[item.value] - near.weights[item.value]) /
                   std::max(wider.total - near.total, 1.0F);
        };
        findings.add(item.place(), complaints::out_of_key,
                     item.weight * rarity((share_in(all) + share_in(around)) / 2, 0.025F) / 3);
    }
}

void find_notes_off_the_beat(const Piece& piece, Findings& findings) {
    constexpr int phases = 4 * quarter;
    const auto& clock = piece.shared<Reduction>().clock;
    std::vector<Item> items;
    for (const Track& track : piece.all_tracks()) {
        items.clear();
        for (const Onset& onset : track.onsets()) {
            const Note& first = track.notes(onset).front();
            const auto phase = std::llrint(std::clamp(4 * clock->steps(first.start), 0.0, 1e15));
            items.emplace_back(first, static_cast<double>(phase % phases));
        }
        const Histogram all = histogram_of(items);
        Window near(items, near_quarters * piece.ticks_per_quarter());
        for (const Item& item : items) {
            near.move_to(item.start);
            if (all.total - near.total < fewest_others) continue;
            float alike = 0;
            for (const int offset : {phases - 1, 0, 1}) {
                const int phase = (item.value + offset) % phases;
                alike += all.weights[phase] - near.weights[phase];
            }
            findings.add(item.place(), complaints::loose,
                         rarity(alike / (all.total - near.total), 0.015F) / 3);
        }
    }
}

void find_clashes(const Piece& piece, Findings& findings) {
    constexpr std::uint32_t semitones = 1U << 1U | 1U << 11U;
    const auto& attacks = piece.shared<Reduction>().attacks;
    for (const Track& track : pitched_tracks(piece)) {
        auto attack = attacks.begin();
        for (const Note& note : track.notes()) {
            if (attack + 1 != attacks.end() && attack[1].tick <= note.start)
                attack =
                    std::ranges::upper_bound(attack, attacks.end(), note.start, {}, &Attack::tick) -
                    1;
            if ((relative_to(attack->sounding, note.pitch) & semitones) != 0)
                findings.add(note, complaints::clashing,
                             std::min(piece.quarters(length(note)), 2.0));
        }
    }
}

void find_notes_out_of_register(const Piece& piece, Findings& findings) {
    find_extreme_onsets(piece, pitched_tracks(piece), {complaints::wide, complaints::wide, 2, 6},
                        findings,
                        [](const Track& track, std::size_t i) { return top_at(track, i).pitch; });
}

void find_wide_leaps(const Piece& piece, Findings& findings) {
    find_extreme_onsets(piece, pitched_tracks(piece), {complaints::odd_melody, nullptr, 1, 6},
                        findings, [](const Track& track, std::size_t i) {
                            return std::abs(top_at(track, i).pitch -
                                            top_at(track, i == 0 ? 0 : i - 1).pitch);
                        });
}

void find_repeated_notes(const Piece& piece, Findings& findings) {
    find_extreme_onsets(piece, pitched_tracks(piece), {complaints::monotonous, nullptr, 1, 3},
                        findings, [run = 0](const Track& track, std::size_t i) mutable {
                            const bool repeats =
                                i > 0 && top_at(track, i).pitch == top_at(track, i - 1).pitch;
                            return run = repeats ? run + 1 : 0;
                        });
}

void find_odd_velocities(const Piece& piece, Findings& findings) {
    find_extreme_onsets(
        piece, piece.all_tracks(), {complaints::uneven, complaints::uneven, 6, 16}, findings,
        [](const Track& track, std::size_t i) { return top_at(track, i).velocity; });
}

void find_odd_lengths(const Piece& piece, Findings& findings) {
    // Four classes to a doubling. A track's last note may last as long as it likes.
    find_extreme_onsets(
        piece, pitched_tracks(piece), {complaints::hanging, complaints::clipped, 4, 6}, findings,
        [&](const Track& track, std::size_t i) {
            const bool is_last = i > 0 && i + 1 == track.onsets().size();
            const Tick ticks = length(top_at(track, is_last ? i - 1 : i));
            return 64 + 4 * std::log2(0.06F + static_cast<float>(piece.quarters(ticks)));
        });
}

void find_flurries(const Piece& piece, Findings& findings) {
    // The onsets of the last two quarters.
    find_extreme_onsets(piece, piece.all_tracks(), {complaints::busy, nullptr, 2, 8}, findings,
                        [&, first = std::size_t{0}](const Track& track, std::size_t i) mutable {
                            first = std::min(first, i);
                            while (top_at(track, i).start - top_at(track, first).start >=
                                   2 * piece.ticks_per_quarter())
                                ++first;
                            return static_cast<double>(i - first);
                        });
}

void find_thick_chords(const Piece& piece, Findings& findings) {
    find_extreme_onsets(piece, pitched_tracks(piece), {complaints::thick, nullptr, 0, 2}, findings,
                        [](const Track& track, std::size_t i) { return track.onsets()[i].count; });
}

void find_rests(const Piece& piece, Findings& findings) {
    if (piece.tracks().empty()) return;
    find_rests_in(piece, piece.pooled(), ROSTRUM_ALL_TRACKS, findings);
    for (const Track& track : piece.all_tracks())
        find_rests_in(piece, track, Place(track).track, findings);
}

} // namespace rostrum::judge
