#pragma once

#include "support/places.hpp"
#include "support/plugins.hpp"

#include <rostrum/generator.hpp>

#include <functional>
#include <string>
#include <vector>

namespace rostrum::test {

using Scores = std::vector<Score>;

/// Trains and samples a built-in generator in the test's own process, so LibTorch loads only once.
class GeneratorRig {
public:
    explicit GeneratorRig(std::string generator = {}, Value params = {});
    GeneratorRig(const GeneratorRig&) = delete;
    GeneratorRig& operator=(const GeneratorRig&) = delete;

    /// Trains into `model.folder` and returns the figures.
    Value train(Scores corpus, Scores valid = {});
    Scores sample(std::size_t count, const Value& params = {},
                  const std::string& operation = "sample", Scores primers = {}) const;

    /// Calls `body` in the place of a generator's `train`, with no pieces.
    void with_train_job(const std::function<void(const TrainJob&)>& body) const;

private:
    Scratch scratch_;
    std::string generator_;
    Value params_;

public:
    std::uint64_t seed = 1;
    registry::Services services;
    registry::StoredModel model;
    std::string checkpoint_folder;
    /// All that was logged, a message a line.
    std::string log;
};

/// Seeded tunes of `bars` bars that walk up and down a major scale, starting on `tonic`.
Scores scale_tunes(std::size_t count, std::uint64_t seed, int bars = 8, Metre metre = {0, 4, 4},
                   int tonic = 62, double tempo = 90);

/// Start, end and pitch of each note, in quarters, for comparing pieces.
std::vector<std::tuple<double, double, int>> notes_of(const Score& score);

} // namespace rostrum::test
