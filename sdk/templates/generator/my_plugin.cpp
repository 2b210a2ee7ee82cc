#include <rostrum/builder.hpp>
#include <rostrum/generator.hpp>

#include <numeric>

struct MyPlugin {
    static constexpr rostrum::About about{.name = "my_plugin",
                                          .version = 1,
                                          .summary =
                                              "Draws pitches as often as the corpus has them."};

    struct Sampling {
        int notes = 64;
        static constexpr std::tuple params{
            rostrum::param(&Sampling::notes, "notes", "In each piece.").range(1, 10000)};
    };

    rostrum::Trained train(const rostrum::TrainJob& job) const {
        std::vector<double> counts(128);
        job.corpus().for_each([&](const rostrum::Piece& piece) {
            for (const rostrum::Note& note : piece.notes()) ++counts[note.pitch];
        });
        if (std::ranges::max(counts) == 0) throw rostrum::Error("the corpus has no pitched note");
        return {.state = counts};
    }

    static int draw(const std::vector<double>& counts, rostrum::Random& random) {
        double left = random.uniform() * std::accumulate(counts.begin(), counts.end(), 0.0);
        int pitch = 0;
        while (left >= counts.at(pitch)) left -= counts[pitch++];
        return pitch;
    }

    void sample(const Sampling& sampling, const rostrum::SampleJob& job) const {
        const std::vector<double> counts = job.model().state().numbers();
        job.host().parallel_for(job.count(), [&](std::size_t index) {
            rostrum::Random random(job.seed(index));
            rostrum::PieceBuilder piece;
            for (int note = 0; note < sampling.notes; ++note) piece.note(draw(counts, random), 0.5);
            job.emit(index, piece.build().view());
        });
    }
};

ROSTRUM_PLUGINS(MyPlugin)
