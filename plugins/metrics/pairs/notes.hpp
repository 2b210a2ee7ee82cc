#pragma once

#include "../common/citations.hpp"
#include "common_time.hpp"

#include <rostrum/pair_metric.hpp>

namespace rostrum::metrics {

enum class NoteShare : std::uint8_t { precision, recall, f1 };

inline double note_share(NoteShare share, std::size_t matched, const Pair& pair) {
    if (matched == 0) return 0;
    const auto played = static_cast<double>(pair.output().notes().size());
    const auto wanted = static_cast<double>(pair.target().notes().size());
    const auto hits = static_cast<double>(matched);
    if (share == NoteShare::f1) return 2 * hits / (played + wanted);
    return hits / (share == NoteShare::precision ? played : wanted);
}

struct OnsetRule {
    double tolerance = usual_onset_tolerance;
    std::string clock = "auto";
    static constexpr std::tuple params{
        param(&OnsetRule::tolerance, "tolerance", "How far onsets may differ, in seconds.")
            .range(0, 1),
        param(&OnsetRule::clock, "clock",
              "`beats` plays the output at the target's tempo. `auto` does so only where that "
              "plainly fits better.")
            .choices("auto,seconds,beats")};

    const NotesByPitch& played(const Pair& pair) const {
        if (clock == "seconds") return pair.output().shared<NotesByPitch>();
        const auto& time = pair.shared<CommonTime>();
        return (clock == "beats" ? time.by_beats() : time.as_heard()).shared<NotesByPitch>();
    }
};

struct OffsetRule : OnsetRule {
    double offset_ratio = 0.2;
    static constexpr auto params = std::tuple_cat(
        OnsetRule::params, std::tuple{param(&OffsetRule::offset_ratio, "offset_ratio",
                                            "How far offsets may differ, as a share of the target "
                                            "note's length. 50 ms always pass.")
                                          .range(0, 10)});
};

template <NoteShare Share> struct ByOnset : OnsetRule {
    std::optional<double> operator()(const Pair& pair) const {
        if (pair.target().notes().empty()) return std::nullopt;
        return note_share(
            Share, match_onsets(played(pair), pair.target().shared<NotesByPitch>(), tolerance),
            pair);
    }
};

template <NoteShare Share> struct ByOffset : OffsetRule {
    std::optional<double> operator()(const Pair& pair) const {
        if (pair.target().notes().empty()) return std::nullopt;
        const auto matched = OffsetMatcher(tolerance, offset_ratio)
                                 .match(played(pair), pair.target().shared<NotesByPitch>());
        return matched ? std::optional(note_share(Share, *matched, pair)) : std::nullopt;
    }
};

struct NoteF1 : ByOnset<NoteShare::f1> {
    static constexpr About about{
        .name = "note_f1",
        .summary = "How well the output's notes match the target's, by pitch and onset.",
        .details = "2 M / (the notes of both), where M is the most notes that can be paired one to "
                   "one by the same pitch and a near onset." CITE_MIR_EVAL,
        .groups = "pairs",
        .position = 1};
};

struct NotePrecision : ByOnset<NoteShare::precision> {
    static constexpr About about{
        .name = "note_precision",
        .summary = "Share of the output's notes that the target has.",
        .details = "M / (the output's notes), with M as in `note_f1`." CITE_MIR_EVAL,
        .groups = "pairs",
        .position = 2};
};

struct NoteRecall : ByOnset<NoteShare::recall> {
    static constexpr About about{
        .name = "note_recall",
        .summary = "Share of the target's notes that the output has.",
        .details = "M / (the target's notes), with M as in `note_f1`." CITE_MIR_EVAL,
        .groups = "pairs",
        .position = 3};
};

struct NoteOffsetF1 : ByOffset<NoteShare::f1> {
    static constexpr About about{
        .name = "note_offset_f1",
        .summary = "How well the output's notes match the target's, by pitch, onset and offset.",
        .details = "As `note_f1`, but paired notes must also end near each other. It is undefined "
                   "if over 256 notes of one pitch start together." CITE_MIR_EVAL,
        .groups = "pairs",
        .position = 4};
};

struct NoteOffsetPrecision : ByOffset<NoteShare::precision> {
    static constexpr About about{
        .name = "note_offset_precision",
        .summary = "Share of the output's notes that the target has, with their offsets.",
        .details = "M / (the output's notes), with M as in `note_offset_f1`." CITE_MIR_EVAL,
        .groups = "pairs",
        .position = 5};
};

struct NoteOffsetRecall : ByOffset<NoteShare::recall> {
    static constexpr About about{
        .name = "note_offset_recall",
        .summary = "Share of the target's notes that the output has, with their offsets.",
        .details = "M / (the target's notes), with M as in `note_offset_f1`." CITE_MIR_EVAL,
        .groups = "pairs",
        .position = 6};
};

} // namespace rostrum::metrics
