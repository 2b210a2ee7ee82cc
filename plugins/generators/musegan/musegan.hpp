#pragma once

#include "kit/params.hpp"
#include "musegan/config.hpp"
#include "musegan/ensemble.hpp"

namespace rostrum::generators::musegan {

struct MuseGan : NeuralParams {
    static constexpr About about{
        .name = "musegan",
        .version = 2,
        .summary = "Writes multi-track phrases of four bars, or accompanies a track, with a "
                   "Wasserstein GAN.",
        .details = "Dong, Hsiao, Yang and Yang, MuseGAN (2018). A step is some updates of the "
                   "critics and one of the generator. "
                   "The training curve is the critics' estimate of the Wasserstein distance."};

    std::string model = "hybrid";
    std::vector<std::string> tracks{"drums", "piano", "guitar", "bass", "strings"};
    std::string given;
    int min_tracks = 3;
    int transpose = 3;

    static constexpr auto params = std::tuple_cat(
        neural_params,
        std::tuple{
            param(&MuseGan::model, "model",
                  "A generator and a critic for each track, one of each for all, or a generator "
                  "for each under one critic")
                .choices("jamming,composer,hybrid"),
            param(&MuseGan::tracks, "tracks",
                  "Some of the five default families, or the corpus's track names or positions"),
            param(&MuseGan::given, "given",
                  "One of `tracks`, which the model then learns to accompany"),
            param(&MuseGan::min_tracks, "min_tracks",
                  "Tracks that must play in a training phrase; all, if there are fewer")
                .range(1, max_tracks),
            param(&MuseGan::transpose, "transpose",
                  "Training phrases move by up to this many semitones")
                .range(0, 6)});

    struct Sampling {
        std::string mode = "inference";
        std::optional<int> grid;
        std::optional<int> bars;

        static constexpr std::tuple params{
            param(&Sampling::mode, "mode",
                  "Independent latents, or a grid spanned by three of them")
                .choices("inference,interpolation"),
            param(&Sampling::grid, "grid",
                  "The side of an interpolation grid, 5 if unset; further pieces start a new one")
                .range(2, 100),
            param(&Sampling::bars, "bars",
                  "The length of a piece from scratch, 4 if unset; every four bars get new "
                  "temporal latents")
                .range(1, longest_sample_bars)};

        void check() const;
        [[nodiscard]] bool interpolates() const { return mode == "interpolation"; }
        [[nodiscard]] std::size_t side() const { return grid.value_or(5); }
    };

    static constexpr std::array operations{
        Operation{"sample", "Writes new pieces.", ""},
        Operation{"accompany",
                  "Adds the other tracks to each primer's given track, which stays as it is.",
                  "primers"},
        Operation{"phrases",
                  "Draws real phrases from the pieces, as the model would see them: a fair "
                  "reference for its samples.",
                  "primers"}};

    static constexpr bool fine_tunes = true;

    void check() const;
    /// The architecture that these parameters ask for.
    [[nodiscard]] Shape shape() const;
    /// The architecture of a model that was trained with these parameters.
    [[nodiscard]] Shape shape_of(const Model& trained) const;
    [[nodiscard]] Recipe recipe() const;
    [[nodiscard]] Trained train(const TrainJob& job) const;
    void sample(const Sampling& sampling, const SampleJob& job) const;
};

} // namespace rostrum::generators::musegan
