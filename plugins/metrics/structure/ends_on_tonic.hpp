#pragma once

#include "../common/complaints.hpp"

#include <rostrum/metric.hpp>
#include <rostrum/music/key.hpp>
#include <rostrum/music/top_line.hpp>

namespace rostrum::metrics {

struct EndsOnTonic {
    static constexpr About about{.name = "ends_on_tonic",
                                 .version = 2,
                                 .summary = "1 if the melody's last note is the tonic, else 0.",
                                 .details = "The mean over a set is the share of its pieces that "
                                            "close on the tonic. Undefined without notes.",
                                 .groups = "structure",
                                 .position = 10,
                                 .aspects = "harmony",
                                 .too_high = complaints::plain_ending,
                                 .too_low = complaints::odd_ending};

    std::string key = "notes";
    static constexpr std::tuple params{
        param(&EndsOnTonic::key, "key",
              "Find the key from the notes, or trust the last key signature if there is one")
            .choices("notes,signature")};

    std::optional<double> operator()(const Piece& piece) const {
        const Track* melody = melody_track(piece);
        const bool is_signed = key == "signature" && !piece.keys().empty();
        const auto home = is_signed ? key_of(piece.keys().back()) : find_key(piece.notes());
        if (melody == nullptr || !home) return std::nullopt;
        return top_line(*melody).back().pitch % 12 == home->tonic ? 1 : 0;
    }
};

} // namespace rostrum::metrics
