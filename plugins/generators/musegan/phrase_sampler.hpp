#pragma once

#include "musegan/gan.hpp"
#include "musegan/musegan.hpp"
#include "musegan/rolls.hpp"

namespace rostrum::generators::musegan {

/// The notes of each track, in steps.
using Parts = std::vector<std::vector<StepNote>>;

/// The latents of piece `index`: [phrases, streams, 2, width]. Its phrases share their constant
/// parts.
torch::Tensor latents_of(const GanConfig& config, const MuseGan::Sampling& sampling,
                         std::uint64_t seed, std::size_t index, std::int64_t phrases);

/// Runs a trained generator.
class PhraseSampler {
public:
    /// Phrases go through the network this many at a time, so that a phrase's notes never depend on
    /// how many are asked for.
    static constexpr std::int64_t batch = 64;

    /// Freezes the network, which must be on the runtime's device.
    PhraseSampler(Gan& gan, const Runtime& runtime, const std::vector<Instrument>& instruments);

    /// The notes of each piece, from its latents and, if the model has a given track, that track's
    /// rolls. The given track's own part stays empty. Any number of threads may call it.
    [[nodiscard]] std::vector<Parts> sample(const std::vector<torch::Tensor>& latents,
                                            const std::vector<torch::Tensor>& given) const;

private:
    /// Returns the logits of `batch` phrases, in bf16 on the CPU, with only the gates of the
    /// rhythm.
    [[nodiscard]] Logits run(const torch::Tensor& latents, const torch::Tensor& given) const;
    void read(const Logits& logits, std::int64_t row, std::int64_t place,
              std::vector<NoteReader>& readers) const;

    Gan* gan_;
    torch::TensorOptions options_;
    std::vector<int> written_;
    std::vector<bool> is_drums_;
};

} // namespace rostrum::generators::musegan
