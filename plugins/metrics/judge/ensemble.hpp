#pragma once

#include "harmony.hpp"

#include <numeric>

namespace rostrum::judge {

struct LeadFit {
    static constexpr About about = viewpoint(
        "judge_lead_fit", "ensemble",
        "Surprise at the intervals between each note of the tune and what accompanies it.",
        {complaints::misfit, complaints::plain_harmony}, 0.1);
    static constexpr Alphabet alphabet{2, 4096};

    void operator()(const Piece& piece, Events& events) const {
        const auto& heard = piece.shared<Reduction>();
        for (const LineNote& note : heard.lead) {
            const PitchClassSet others = heard.attack_of(note).accompaniment;
            if (others != 0)
                events.add(heard.strength_of(note) >= 2 ? 1 : 0, relative_to(others, note.pitch),
                           [&] { return heard.where(note); });
        }
    }
};

struct Coordination {
    static constexpr About about =
        measure("judge_coordination", "ensemble",
                "How much more consonant the tune is with its "
                "accompaniment than with that of a few notes before.",
                "", 0.02, lower, {complaints::lockstep, complaints::misfit});

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        const auto& lead = heard.lead;
        Mean own;
        Mean other;
        for (std::size_t i = 0; i < lead.size(); ++i) {
            const float length = std::min(lead[i].gap, 2.0F * quarter);
            const auto meet = [&](Mean& mean, std::size_t at) {
                const PitchClassSet others = heard.attack_of(lead[at]).accompaniment;
                mean.add(consonance_with[relative_to(others, lead[i].pitch)],
                         others == 0 ? 0 : length);
            };
            meet(own, i);
            for (const std::size_t lag : {5, 11}) {
                if (i >= lag) meet(other, i - lag);
            }
        }
        const auto fit = own.value(4 * quarter);
        const auto chance = other.value(4 * quarter);
        return fit && chance ? std::optional(*fit - *chance) : std::nullopt;
    }
};

struct StrayTrack {
    static constexpr About about = measure(
        "judge_stray_track", "ensemble",
        "The largest share of any track's notes whose pitch classes the other tracks hardly use.",
        "", 0.03, higher, {complaints::out_of_key, complaints::plain_harmony});

    std::optional<double> operator()(const Piece& piece) const {
        const auto tracks = piece.tracks();
        if (tracks.size() < 2 || tracks.back().is_drums) return std::nullopt;
        std::vector<std::array<std::uint32_t, 12>> counts(tracks.size());
        std::array<std::uint32_t, 12> all{};
        for (const Note& note : piece.notes()) ++counts[note.track][note.pitch % 12U];
        for (const auto& own : counts) std::ranges::transform(all, own, all.begin(), std::plus());
        std::optional<double> worst;
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            const auto notes = static_cast<double>(tracks[track].notes().size());
            const double others = static_cast<double>(piece.notes().size()) - notes;
            if (notes < 0.05 * others || others < notes / 4) continue;
            double stray = 0;
            for (std::size_t pitch_class = 0; pitch_class < 12; ++pitch_class) {
                const double use = (all[pitch_class] - counts[track][pitch_class]) / others;
                stray += counts[track][pitch_class] * std::max(0.0, 1 - 24 * use);
            }
            worst = std::max(worst.value_or(0), stray / notes);
        }
        return worst;
    }
};

struct LateTrack {
    static constexpr About about =
        metrical(measure("judge_late_track", "ensemble",
                         "The most that any track's pitch classes would gain in agreement with the "
                         "others by coming some beats earlier.",
                         "", 0.02, higher, {complaints::out_of_step, complaints::lockstep}));

    std::optional<double> operator()(const Piece& piece) const {
        constexpr std::size_t most_beats = 256;
        constexpr std::size_t longest_lag = 8;
        const auto tracks = piece.tracks();
        if (tracks.size() < 2 || tracks.size() > 64 || tracks.back().is_drums) return std::nullopt;
        const auto& heard = piece.shared<Reduction>();
        // An upbeat is heard too, and a player may be a little early.
        const double first = heard.metre.phase + Clock::first_step - 2 * quarter - 1.5;
        using Beats = std::array<PitchClassSet, most_beats + longest_lag>;
        std::vector<Beats> struck(tracks.size());
        Beats once{};
        Beats twice{};
        for (std::size_t track = 0; track < tracks.size(); ++track) {
            for (const Note& note : tracks[track].notes()) {
                const double beat = std::max(heard.clock->steps(note.start) - first, 0.0) / quarter;
                if (beat >= most_beats) break;
                struck[track][static_cast<std::size_t>(beat) + longest_lag] |=
                    1U << (note.pitch % 12U);
            }
            for (std::size_t beat = 0; beat < once.size(); ++beat) {
                twice[beat] |= once[beat] & struck[track][beat];
                once[beat] |= struck[track][beat];
            }
        }
        std::optional<double> worst;
        for (const Beats& own : struck) {
            Beats others;
            for (std::size_t beat = 0; beat < others.size(); ++beat)
                others[beat] = twice[beat] | (once[beat] & ~own[beat]);
            std::array<float, longest_lag + 1> fits{};
            float beats = 0;
            for (std::size_t beat = longest_lag; beat < own.size(); ++beat) {
                if (own[beat] == 0) continue;
                ++beats;
                const int pitch_class = std::countr_zero(own[beat]);
                for (std::size_t lag = 0; lag < fits.size(); ++lag)
                    fits[lag] += consonance_with[relative_to(others[beat - lag], pitch_class)];
            }
            // A track with few notes fits some lag by chance.
            if (beats > 0)
                worst = std::max<double>(worst.value_or(0),
                                         (std::ranges::max(fits) - fits[0] - std::sqrt(beats) / 2) /
                                             (beats + 16));
        }
        return worst;
    }
};

struct OffbeatTrack {
    static constexpr About about =
        metrical(measure("judge_offbeat_track", "ensemble",
                         "The most by which any track's notes, weighed by their lengths, start off "
                         "the ensemble's beat more than on it.",
                         "", 0.05, higher, {complaints::out_of_step, complaints::lockstep}));

    std::optional<double> operator()(const Piece& piece) const {
        constexpr std::size_t enough_onsets = 256;
        const auto tracks = piece.tracks();
        if (tracks.size() < 2) return std::nullopt;
        const auto& heard = piece.shared<Reduction>();
        const auto beat = static_cast<std::uint32_t>(heard.metre.beat_steps());
        double worst = 0;
        for (const Track& track : tracks) {
            const auto onsets =
                track.onsets().first(std::min(track.onsets().size(), enough_onsets));
            Mean excess;
            // Imagined notes on the beat keep a track with few notes from deciding.
            excess.add(-1, 4 * quarter);
            for (const Onset& onset : onsets) {
                const Note& note = track.top(onset);
                const auto step = static_cast<std::uint32_t>(
                    heard.clock->snap(heard.clock->steps(note.start)) - heard.metre.phase);
                excess.add(step % beat == 0 ? -1 : 1,
                           std::min(heard.clock->length(note), 2.0 * quarter));
            }
            worst = std::max(worst, *excess.value());
        }
        return worst;
    }
};

struct DrumLock {
    static constexpr About about = metrical(measure(
        "judge_drum_lock", "ensemble",
        "Likeness of the drums to the pitched tracks in the places of the bar that they stress.",
        "", 0.05, lower, {complaints::lockstep, complaints::out_of_step}));

    std::optional<double> operator()(const Piece& piece) const {
        const auto& heard = piece.shared<Reduction>();
        if (heard.drums.size() < 8 || heard.attacks.size() < 8) return std::nullopt;
        std::array<double, HeardMetre::longest_bar> pitched{};
        std::array<double, HeardMetre::longest_bar> drums{};
        for (const Attack& attack : heard.attacks) pitched[attack.place] += count_of(attack.struck);
        for (const DrumHit& hit : heard.drums) ++drums[hit.place];
        const auto dot = [](const auto& a, const auto& b) {
            return std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
        };
        return dot(pitched, drums) / std::sqrt(dot(pitched, pitched) * dot(drums, drums));
    }
};

} // namespace rostrum::judge
