#pragma once

#include "progression.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/music/top_line.hpp>

namespace rostrum::metrics {

/// A melody and its chords, of which the output supplies one and the target the other. A mismatched
/// pair thus shows what chance gives. Both are empty if the pair has no such two parts.
struct Harmonisation {
    explicit Harmonisation(const Pair& pair) {
        const Piece setting = pair.setting();
        const Piece output = pair.shared<CommonTime>().on_bars();
        const Track* tune = melody_track(setting);
        if (!tune || output.tracks().empty() || setting.tracks().size() < 2) return;
        const auto& reader = pair.shared<ChordReader>();
        const auto without = [&](const Piece& piece, const Track* track) {
            std::vector<bool> kept;
            for (const Track& each : piece.all_tracks())
                kept.push_back(&each != track && each.is_drums == 0);
            Score rest(piece);
            keep_tracks(rest, kept);
            return reader.read(rest.view());
        };
        const bool is_tune_given = setting.is_given(*tune);
        if (!is_tune_given && pair.target().tracks().size() == 1) {
            melody = top_line(*melody_track(output));
            chords = without(setting, tune);
            return;
        }
        // A lone line that was to include the tune is that tune, and has no harmony.
        const Track& all = output.pooled();
        if (!is_tune_given && output.tracks().size() == 1 &&
            5 * all.notes().size() < 6 * all.onsets().size())
            return;
        melody = top_line(*tune);
        const bool has_own_tune = !is_tune_given && output.tracks().size() > 1;
        chords = without(output, has_own_tune ? melody_track(output) : nullptr);
    }

    std::vector<Note> melody;
    Progression chords;
};

} // namespace rostrum::metrics
