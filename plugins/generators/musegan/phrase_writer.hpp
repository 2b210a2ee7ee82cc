#pragma once

#include "musegan/frozen_layer.hpp"

#include <functional>

namespace rostrum::generators::musegan {

/// Runs a trained generator on the CPU. It writes the rhythm and the compass first, and then
/// computes pitches only for the tracks and octaves that they let sound.
class PhraseWriter {
public:
    /// Phrases that go through the network together.
    static constexpr std::size_t batch = 32;

    explicit PhraseWriter(const GeneratorImpl& generator);

    /// A phrase for each phrase's latents. If the model has a given track, `given` holds that track
    /// alone, and its roll in the result is silent. Any number of threads may call it.
    [[nodiscard]] std::vector<Phrase> write(std::span<const float> latents,
                                            std::span<const Phrase> given) const;

private:
    using Layers = std::vector<FrozenLayer>;

    /// The bar generators of one track, or of all.
    struct Player {
        std::vector<int> tracks;
        Layers rhythm;
        Layers compass;
        Layers stem;    ///< The pitch generator's stages before it parts into octaves
        Layers octaves; ///< Its last stage, cut into a layer for each
        FrozenLayer output;
    };
    struct Inputs;
    struct Plan;
    /// Takes a phrase, an octave and a player's logits there, [times, tracks, 12].
    using VisitOctave = std::function<void(std::size_t, int, std::span<const float>)>;

    [[nodiscard]] Rows unroll(std::span<const float> latents, std::size_t stream) const;
    [[nodiscard]] std::vector<Rows> encode(std::span<const Phrase> given) const;
    [[nodiscard]] std::vector<Plan> plan(const Player& player, const Inputs& inputs) const;
    void for_each_octave(const Player& player, const Inputs& inputs, const std::vector<Plan>& plans,
                         const VisitOctave& visit) const;
    void play(const Player& player, const Inputs& inputs, std::span<Phrase> phrases) const;
    void guess(const Player& player, const Inputs& inputs, Phrase& phrase) const;
    void write_batch(std::span<const float> latents, std::span<const Phrase> given,
                     std::span<Phrase> phrases) const;

    GanConfig config_;
    std::vector<Layers> temporal_;
    Layers encoder_;
    std::vector<Player> players_;
};

} // namespace rostrum::generators::musegan
