#include <rostrum/generator.hpp>
#include <rostrum/transform.hpp>

namespace {

/// Writes back the pieces that it was last given, in training or in an extension.
struct Parrot {
    static constexpr rostrum::About about{.name = "parrot", .summary = "Repeats its last pieces."};

    struct Sampling {};

    rostrum::Trained train(const rostrum::TrainJob& job) const {
        int count = 0;
        job.corpus().for_each([&](const rostrum::Piece& piece) {
            job.host().write_piece(job.model_folder() + "/" + std::to_string(count++) + ".mid",
                                   piece);
        });
        return {};
    }

    rostrum::Trained extend(const rostrum::TrainJob& job) const { return train(job); }

    static void sample(const Sampling& /*sampling*/, const rostrum::SampleJob& job) {
        for (std::size_t i = 0; i < job.count(); ++i) {
            job.host().read_pieces(job.model().folder() + "/" + std::to_string(i) + ".mid",
                                   [&](const rostrum::Piece& piece) { job.emit(i, piece); });
        }
    }
};

struct Unchanged {
    static constexpr rostrum::About about{.name = "unchanged", .summary = "Passes pieces on."};

    static void apply(rostrum::Score& score, rostrum::TransformJob& job) { job.emit(score); }
};

} // namespace

ROSTRUM_PLUGINS(Parrot, Unchanged)
