#pragma once

#include "vocabulary.hpp"

namespace rostrum::judge {

struct Register {
    // Another key moves a piece by half an octave at most, and is no fault.
    static constexpr About about =
        measure("judge_register", "sound", "Mean pitch of the outer voices.", "semitones", 6,
                either, {complaints::too_high, complaints::too_low});

    std::optional<double> operator()(const Piece& piece) const {
        Mean pitch;
        for (const Attack& attack : piece.shared<Reduction>().attacks)
            pitch.add((attack.top + attack.bass) / 2.0);
        return pitch.value();
    }
};

struct Compass {
    static constexpr About about = measure(
        "judge_compass", "sound", "The logarithm of the deviation of the outer voices' pitches.",
        "doublings", 0.15, either, {complaints::wide, complaints::narrow});

    std::optional<double> operator()(const Piece& piece) const {
        std::int64_t sum = 0;
        std::int64_t squares = 0;
        const auto& attacks = piece.shared<Reduction>().attacks;
        if (attacks.empty()) return std::nullopt;
        for (const Attack& attack : attacks) {
            sum += attack.top + attack.bass;
            squares += attack.top * attack.top + attack.bass * attack.bass;
        }
        const auto mean = [&](std::int64_t total) {
            return static_cast<double>(total) / (2.0 * static_cast<double>(attacks.size()));
        };
        return std::log2(1 + mean(squares) - mean(sum) * mean(sum)) / 2;
    }
    static void find(const Piece& piece, Findings& findings) {
        find_notes_out_of_register(piece, findings);
    }
};

struct Thickness {
    static constexpr About about =
        measure("judge_thickness", "sound",
                "The logarithm of the mean number of pitch classes that sound at an attack.",
                "doublings", 0.15, either, {complaints::thick, complaints::thin});

    std::optional<double> operator()(const Piece& piece) const {
        Mean size;
        for (const Attack& attack : piece.shared<Reduction>().attacks) size.add(attack.thickness);
        return size.value() ? std::optional(std::log2(*size.value())) : std::nullopt;
    }
    static void find(const Piece& piece, Findings& findings) { find_thick_chords(piece, findings); }
};

struct Silence {
    static constexpr About about =
        measure("judge_silence", "sound", "Share of the time in which no pitched note sounds.", "",
                0.06, higher, {complaints::gaps, complaints::breathless});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        if (heard.attacks.size() < 2) return std::nullopt;
        return heard.silence /
               static_cast<double>(heard.attacks.back().step - heard.attacks.front().step);
    }
    static void find(const Piece& piece, Findings& findings) { find_rests(piece, findings); }
};

/// The logarithm of the attacks in a `unit` of steps.
inline std::optional<double> log_attack_rate(const Reduction& heard, double unit) {
    if (heard.attacks.size() < 2) return std::nullopt;
    const auto steps = static_cast<double>(heard.attacks.back().step - heard.attacks.front().step);
    return std::log2(static_cast<double>(heard.attacks.size() - 1) * unit / steps);
}

struct Density {
    static constexpr About about =
        measure("judge_density", "sound", "The logarithm of the attacks in a quarter.", "doublings",
                0.2, either, {complaints::busy, complaints::sparse});

    std::optional<double> operator()(const Piece& piece) const {
        return log_attack_rate(piece.shared<Reduction>(), quarter);
    }
    static void find(const Piece& piece, Findings& findings) { find_flurries(piece, findings); }
};

struct Pace {
    // An exporter's default tempo can be this far from a slow style's own.
    static constexpr About about =
        measure("judge_pace", "sound", "The logarithm of the attacks in a second.", "doublings",
                0.6, either, {complaints::busy, complaints::sparse});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        return heard.clock ? log_attack_rate(heard, 1 / heard.clock->seconds_per_step())
                           : std::nullopt;
    }
};

struct Instruments {
    static constexpr About about =
        viewpoint("judge_instruments", "sound",
                  "Surprise at each track's family of instruments. Undefined if all tracks have "
                  "one program, as exporters write them.",
                  {complaints::odd_instruments, complaints::plain_instruments}, 0.5);
    static constexpr Alphabet alphabet{1, 16};

    void operator()(const Piece& piece, Events& events) const {
        const auto tracks =
            piece.all_tracks().first(piece.all_tracks().size() - piece.drums().size());
        if (std::ranges::adjacent_find(tracks, std::not_equal_to(), &Track::program) ==
            tracks.end())
            return;
        for (const Track& track : tracks) events.add(0, track.program / 8U % 16);
    }
};

struct Effects {
    static constexpr About about =
        measure("judge_effects", "sound",
                "Share of the pitched tracks that are played by General "
                "MIDI's effects and percussive sounds.",
                "", 0.02, higher, {complaints::odd_instruments, complaints::plain_instruments});

    std::optional<double> operator()(const Piece& piece) const {
        Mean share;
        for (const Track& track : piece.all_tracks()) {
            // The folk instruments, programs 104 to 111, lie among them.
            if (!track.is_drums) share.add(track.program >= 96 && track.program / 8 != 13 ? 1 : 0);
        }
        return share.value();
    }
};

struct DrumKit {
    static constexpr About about =
        viewpoint("judge_drum_kit", "sound", "Surprise at each drum that is hit.",
                  {complaints::odd_instruments, complaints::plain_instruments}, 0.2);
    static constexpr Alphabet alphabet{1, 128};

    void operator()(const Piece& piece, Events& events) const {
        for (const DrumHit& hit : piece.shared<Reduction>().drums)
            events.add(0, hit.key % 128U, hit.where());
    }
};

struct DrumShare {
    static constexpr About about = measure(
        "judge_drum_share", "sound", "Share of the attacks and drum hits that are drum hits.", "",
        0.05, either, {complaints::much_drums, complaints::few_drums});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        const auto hits = static_cast<double>(heard.drums.size());
        return heard.clock
                   ? std::optional(hits / (hits + static_cast<double>(heard.attacks.size())))
                   : std::nullopt;
    }
};

} // namespace rostrum::judge
