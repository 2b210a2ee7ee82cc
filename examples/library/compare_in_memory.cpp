// Ranks two sets of melodies against a third. No piece touches the disk.
#include <rostrum/builder.hpp>
#include <rostrum/engine.hpp>

#include <iostream>
#include <random>

/// Fifty random walks that move by at most `stride` semitones.
std::vector<rostrum::Score> walks(int stride, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_int_distribution step(-stride, stride);
    std::vector<rostrum::Score> pieces;
    while (pieces.size() < 50) {
        rostrum::PieceBuilder walk;
        for (int note = 0, pitch = 60; note < 64; ++note) {
            pitch = std::clamp(pitch + step(random), 36, 96);
            walk.note(pitch, random() % 2 == 0 ? 0.5 : 1);
        }
        pieces.push_back(walk.build());
    }
    return pieces;
}

int main() {
    rostrum::Engine engine;
    const rostrum::Outcome outcome =
        engine.compare({.reference = {walks(2, 1), "real"},
                        .candidates = {{walks(9, 2), "leaps"}, {walks(2, 3), "steps"}}});
    for (const auto& place : outcome.results.front().results->ranking)
        std::cout << place.rank << ". " << place.candidate << ": " << place.score << '\n';
}
