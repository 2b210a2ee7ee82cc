#pragma once

#include "deep_composer/composer.hpp"
#include "deep_composer/shape.hpp"
#include "kit/params.hpp"

namespace rostrum::generators::composer {

struct Learning {
    int digits = max_digits;
    std::string loss = "softmax";
    double similarity = 0.9;
    double augmentation = 0.6;
};

/// All that `deep_composer` and `dshl` share: they differ in the number of networks alone.
struct HashComposer : NeuralParams, Selection, Learning, Structure {
    explicit HashComposer(int network_count) : networks(network_count) {}

    int networks;

    static constexpr auto params = std::tuple_cat(
        neural_params,
        std::tuple{param(&Selection::metres, "metres", "The metres of the tunes to use, or any"),
                   param(&Selection::mode, "mode", "The mode of the tunes to use")
                       .choices("major,minor,any"),
                   param(&Learning::digits, "digits", "Digits of four values in a hash code")
                       .range(4, max_digits),
                   param(&Learning::loss, "loss",
                         "On the codes' inner products: a softmax over the batch, or the published "
                         "squared error")
                       .choices("softmax,squared"),
                   param(&Learning::similarity, "similarity",
                         "The Dice coefficient of features from which a segment can stand in for "
                         "another in a positive pair")
                       .range(0.5, 1),
                   param(&Learning::augmentation, "augmentation",
                         "The share of training pairs moved up to three degrees along the scale")
                       .range(0, 1)});

    struct Sampling : SongOptions {
        static constexpr std::tuple params{
            param(&SongOptions::segments, "segments",
                  "The length of a song, in segments of four beats or one bar; if unset, that of a "
                  "form from the corpus, or else 32")
                .range(2, 10'000),
            param(&SongOptions::choices, "choices",
                  "The next segment is drawn evenly from this many of the nearest; 3 if unset")
                .range(1, 64),
            param(
                &SongOptions::top_k, "top_k",
                "Draw by the networks' odds instead, among so many of the nearest; 0 for no limit")
                .range(0, 100'000),
            param(&SongOptions::top_p, "top_p",
                  "Draw by those odds, among the fewest nearest that hold this share of them")
                .range(0, 1),
            param(&SongOptions::context, "context",
                  "Previous segments whose distance counts, each at half the weight of the next")
                .range(1, 16),
            param(&SongOptions::spacing, "spacing",
                  "Segments that must pass before a melody can be retrieved again")
                .range(0, 256),
            param(
                &SongOptions::form, "form",
                "corpus for the form of a training tune, none for the paper's plain algorithm, or "
                "parts of equal length such as AABA or AA'BB'; if unset, corpus for "
                "deep_composer's own "
                "design, and otherwise none")};
    };

    static constexpr bool fine_tunes = true;

    void check() const;
    /// The architecture that these parameters ask for, to read segments of so many sixteenths.
    [[nodiscard]] NetworkShape shape(int sixteenths) const;
    /// The architecture of a model that was trained with these parameters.
    [[nodiscard]] NetworkShape shape_of(const Model& trained) const;
    [[nodiscard]] Trained train(const TrainJob& job) const;
    [[nodiscard]] Trained extend(const TrainJob& job) const;
    void sample(SongOptions options, const SampleJob& job) const;
};

struct DeepComposer : HashComposer {
    DeepComposer() : HashComposer(section_count) {}

    static constexpr About about{
        .name = "deep_composer",
        .version = 2,
        .summary = "Composes whole songs, melody and chords, by retrieving segments with learned "
                   "hash codes.",
        .details = "Royal, Hua and Zhang, Deep Composer (2020). The beginning, middle, end and "
                   "final sections each have a forward "
                   "and a backward code for every segment. A marker names each segment's source."};

    static constexpr auto params = std::tuple_cat(
        HashComposer::params,
        std::tuple{
            param(&Structure::final_segments, "l_f", "Segments in the final section").range(1, 64),
            param(&Structure::beginning_share, "m_b", "The beginning's share of the other segments")
                .range(0, 1),
            param(&Structure::middle_share, "m_m", "The middle's share").range(0, 1),
            param(&Structure::end_share, "m_e", "The end's share").range(0, 1),
            param(&Structure::overlap, "o_s",
                  "Segments at the end of a section that also belong to the next")
                .range(0, 64)});

    struct Sampling : SongOptions {
        static constexpr auto params = std::tuple_cat(
            HashComposer::Sampling::params,
            std::tuple{
                param(&SongOptions::end_on_tonic, "end_on_tonic",
                      "Close with the ending of a tune that ends on its tonic, not of any tune")});
    };
};

struct Dshl : HashComposer {
    Dshl() : HashComposer(1) {}

    static constexpr About about{
        .name = "dshl",
        .version = 2,
        .summary =
            "Deep Composer's baseline: joins segments by one pair of hash codes, with no sections.",
        .details = "Joslyn, Zhuang and Hua, Deep Segment Hash Learning (2018), as Deep Composer "
                   "describes it. A song starts "
                   "and stops anywhere."};
};

} // namespace rostrum::generators::composer
