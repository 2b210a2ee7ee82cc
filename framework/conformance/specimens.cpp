#include "conformance/specimens.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/random.hpp>

#include <array>

namespace rostrum::conformance {
namespace {

int pitch_of(int degree) {
    constexpr std::array scale{0, 2, 4, 5, 7, 9, 11};
    return 48 + degree / 7 * 12 + scale.at(degree % 7);
}

} // namespace

Score ordinary_piece(std::uint64_t seed, int bars, Tick ticks_per_quarter) {
    Random random(seed);
    PieceBuilder piece(ticks_per_quarter);
    piece.track("Melody");
    for (int beat = 0, degree = 11; beat < 4 * bars; ++beat) {
        const int notes = 1 << random.between(0, 2);
        for (int note = 0; note < notes; ++note) {
            degree = std::clamp(degree + random.between(-2, 2), 7, 18);
            piece.note(pitch_of(degree), 1.0 / notes, random.between(60, 110));
        }
    }
    constexpr std::array roots{0, 3, 4, 0};
    piece.track("Chords", 24);
    for (int bar = 0; bar < bars; ++bar) {
        const int root = roots.at(bar % 4);
        piece.chord({pitch_of(root), pitch_of(root + 2), pitch_of(root + 4)}, 4);
    }
    piece.track("Bass", 33);
    for (int bar = 0; bar < bars; ++bar) piece.note(pitch_of(roots.at(bar % 4)) - 12, 2).rest(2);
    piece.track("Pad", 48);
    for (int bar = 0; bar < bars; bar += 2) piece.note(pitch_of(4), 8);
    piece.drums();
    for (int beat = 0; beat < 4 * bars; ++beat)
        piece.note(beat % 2 == 0 ? 36 : 38, 0.25).rest(0.75);
    return piece.build();
}

std::vector<Score> odd_pieces(Tick ticks_per_quarter) {
    const auto start = [&] { return PieceBuilder(ticks_per_quarter); };
    PieceBuilder cluster = start();
    for (int note = 0; note < 10'000; ++note) cluster.at(0).note(note % 128);
    std::vector<Score> pieces;
    const auto add = [&](const char* name, Score score) {
        pieces.emplace_back(std::move(score)).name = name;
    };
    add("an empty piece", start().build());
    add("one note", start().note(60).build());
    add("notes of no length", start().note(60, 0).rest(1).note(62, 0).build());
    add("drums alone", start().drums().melody({36, 38, 36, 38}).build());
    add("a huge piece", ordinary_piece(0, 5000, ticks_per_quarter));
    add("a note held for a million bars", start().note(60, 4e6).build());
    add("ten thousand notes on one tick", cluster.melody({60, 62}).build());
    return pieces;
}

} // namespace rostrum::conformance
