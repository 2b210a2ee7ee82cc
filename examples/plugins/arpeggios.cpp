// A generator that needs no training.
#include <rostrum/builder.hpp>
#include <rostrum/generator.hpp>

struct Arpeggios {
    static constexpr rostrum::About about{
        .name = "arpeggios", .version = 1, .summary = "Broken chords of C major, one a bar."};

    struct Sampling {
        int bars = 16;
        static constexpr std::tuple params{
            rostrum::param(&Sampling::bars, "bars", "In each piece.").range(1, 1000)};
    };

    void sample(const Sampling& sampling, const rostrum::SampleJob& job) const {
        constexpr std::array<std::array<int, 4>, 4> chords{
            {{60, 64, 67, 72}, {65, 69, 72, 77}, {67, 71, 74, 79}, {57, 60, 64, 69}}};
        job.host().parallel_for(job.count(), [&](std::size_t index) {
            rostrum::Random random(job.seed(index));
            rostrum::PieceBuilder piece;
            for (int bar = 0; bar < sampling.bars; ++bar) {
                const auto& chord = chords[random.below(chords.size())];
                for (int eighth = 0; eighth < 8; ++eighth)
                    piece.note(chord[random.below(chord.size())], 0.5);
            }
            job.emit(index, piece.build().view());
        });
    }
};

ROSTRUM_PLUGINS(Arpeggios)
