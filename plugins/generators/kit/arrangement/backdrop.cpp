#include "kit/arrangement/backdrop.hpp"

#include <bit>

namespace rostrum::generators::arrangement {

Backdrop::Backdrop(const Song& song)
    : moments_((song.barlines.back() / slot) + 2), sums_(moments_.size()) {}

void Backdrop::add(const Song& song, std::span<const std::size_t> parts) {
    const auto add_hit = [&](const Role& role, int bar, Hit hit) {
        const int step = song.barlines[bar] + hit.place;
        const std::size_t first = index_of(step);
        if (role.is_harmony) {
            for (std::size_t at = first; at < index_of(song.barlines[bar + 1]); ++at)
                moments_[at].chord = static_cast<std::int8_t>(hit.pitch - first_chord);
            return;
        }
        if (role.is_drums) {
            moments_[first].drums |= hit.pitch < 37 ? 1 : hit.pitch <= 40 ? 2 : 4;
            return;
        }
        const auto bit = static_cast<PitchClasses>(1U << (hit.pitch % 12U));
        const auto pitch = static_cast<std::int8_t>(hit.pitch);
        moments_[first].struck |= bit;
        // However short, a note is heard for a sixteenth.
        const std::size_t last = index_of(step + std::max(note_lengths[hit.length], 2 * slot));
        for (Moment& moment : std::span(moments_).subspan(first, last - first)) {
            moment.sounding |= bit;
            moment.top = std::max(moment.top, pitch);
            moment.bass = moment.bass < 0 ? pitch : std::min(moment.bass, pitch);
            if (role.is_melody) moment.melody = pitch;
        }
    };
    for (const std::size_t index : parts) {
        const Part& part = song.parts[index];
        for (int bar = 0; bar < song.bars(); ++bar) {
            for (const Hit hit : part.cells[bar].hits) add_hit(part.role, bar, hit);
        }
    }
    for (std::size_t next = 1; next < moments_.size(); ++next) {
        for (unsigned pitch = 0; pitch < 12; ++pitch)
            sums_[next][pitch] =
                sums_[next - 1][pitch] + ((moments_[next - 1].sounding >> pitch) & 1U);
    }
    for (std::size_t index = moments_.size() - 1; index > 0; --index) {
        const Moment& next = moments_[index];
        Moment& moment = moments_[index - 1];
        moment.wait = next.struck != 0 ? 1 : std::min(next.wait + 1, 255);
        moment.lasts = next.chord != moment.chord ? 1 : std::min(next.lasts + 1, 255);
    }
}

std::array<int, 12> Backdrop::weights(int from, int to) const {
    std::array<int, 12> all{};
    std::ranges::transform(
        sums_[index_of(to)], sums_[index_of(from)], all.begin(),
        [](int late, int early) { return static_cast<std::uint16_t>(late - early); });
    return all;
}

int Backdrop::chord_in(int from, int to, bool is_minor) const {
    constexpr int middle_c = 60;
    Chroma chroma{};
    std::ranges::copy(weights(from, to), chroma.begin());
    // The bass counts twice.
    for (int step = from; step < to; step += slot) {
        if (const auto bass = at(step).bass; bass >= 0 && bass < middle_c) ++chroma[bass % 12];
    }
    const std::optional<Chord> chord =
        match_chord(chroma, (to - from) / slot, {is_minor ? 9 : 0, is_minor});
    return chord ? chord->index() : -1;
}

double Backdrop::share_held(int chord, int from, int to) const {
    const std::array<int, 12> sound = weights(from, to);
    const unsigned tones = tones_of(chord);
    int held = 0;
    int all = 0;
    for (unsigned pitch = 0; pitch < 12; ++pitch) {
        all += sound[pitch];
        held += ((tones >> pitch) & 1U) != 0 ? sound[pitch] : 0;
    }
    return all == 0 ? -1 : static_cast<double>(held) / all;
}

double Backdrop::likeness(int one, int other, int steps) const {
    int both = 0;
    int either = 0;
    for (int step = 0; step < steps; step += 2 * slot) {
        const unsigned first = at(one + step).sounding;
        const unsigned second = at(other + step).sounding;
        both += std::popcount(first & second);
        either += std::popcount(first | second);
        const auto chord = at(one + step).chord;
        both += chord >= 0 && chord == at(other + step).chord ? 3 : 0;
        either += chord >= 0 ? 3 : 0;
    }
    return either == 0 ? -1 : static_cast<double>(both) / either;
}

} // namespace rostrum::generators::arrangement
