#include <rostrum/generator.hpp>

#include <filesystem>
#include <fstream>
#include <thread>

namespace {

/// Trains until the file `open` exists, and fails if `broken` does. Each attempt adds a line to
/// `attempts`, which says whether it found its checkpoint.
struct Gated {
    static constexpr rostrum::About about{.name = "gated", .summary = "Trains until it is let go."};

    struct Sampling {};

    rostrum::Trained train(const rostrum::TrainJob& job) const {
        using std::filesystem::exists;
        const std::string checkpoint = job.checkpoint_folder() + "/step";
        const bool resumes = exists(checkpoint);
        std::ofstream(checkpoint) << 1;
        std::ofstream("attempts", std::ios::app) << (resumes ? "resumed\n" : "fresh\n");
        if (exists("broken")) throw rostrum::Error("the loss is not a number");
        while (!exists("open")) {
            if (job.host().cancelled()) throw rostrum::Cancelled();
            std::this_thread::sleep_for(std::chrono::milliseconds(10));
        }
        job.host().warn("it learnt little");
        int count = 0;
        job.corpus().for_each([&](const rostrum::Piece& piece) {
            job.host().write_piece(job.model_folder() + "/" + std::to_string(count++) + ".mid",
                                   piece);
        });
        return {};
    }

    static void sample(const Sampling& /*sampling*/, const rostrum::SampleJob& job) {
        for (std::size_t i = 0; i < job.count(); ++i) {
            job.host().read_pieces(job.model().folder() + "/" + std::to_string(i) + ".mid",
                                   [&](const rostrum::Piece& piece) { job.emit(i, piece); });
        }
    }
};

} // namespace

ROSTRUM_PLUGINS(Gated)
