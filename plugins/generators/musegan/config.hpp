#pragma once

#include "kit/params.hpp"
#include "musegan/ensemble.hpp"

#include <cstdint>
#include <string>
#include <vector>

namespace rostrum::generators::musegan {

inline constexpr int phrase_bars = 4;
inline constexpr int longest_sample_bars = 1024;
inline constexpr int lowest_pitch = 24;
inline constexpr int octaves = 7;
inline constexpr int pitch_count = 12 * octaves;

/// A convolution along one axis, or its transpose. Positions are rows, ordered by bar, time and
/// octave, so that a kernel always covers neighbouring rows and the layer is one matrix product.
struct Layer {
    std::int64_t channels = 0;
    std::int64_t kernel = 1;
    /// Only where kernels overlap: the rows from one to the next, and the rows that they move over.
    std::int64_t stride = 0;
    std::int64_t span = 0;
};

/// A piano roll is cut into patches of one octave by a few steps, which the outermost layers write
/// and read.
struct Grid {
    int steps_per_bar = 48;
    int patch_steps = 3;

    [[nodiscard]] int steps_per_quarter() const { return steps_per_bar / 4; }
    [[nodiscard]] int patch_size() const { return 12 * patch_steps; }
    /// A gate for each step of a patch, and two more numbers: see music.hpp.
    [[nodiscard]] int rhythm_size() const { return patch_steps + 2; }
    [[nodiscard]] int steps_per_phrase() const { return phrase_bars * steps_per_bar; }
    [[nodiscard]] int times_per_phrase() const { return steps_per_phrase() / patch_steps; }
    [[nodiscard]] int patches_per_phrase() const { return times_per_phrase() * octaves; }
};

enum class Variant : std::uint8_t { jamming, composer, hybrid };

/// What a critic sees of a phrase.
enum class View : std::uint8_t { rolls, rhythm, chroma, compass };

struct CriticConfig {
    View view = View::rolls;
    double weight = 1;         ///< Scales this critic's score in the generator's loss.
    std::vector<Layer> layers; ///< The first reads patches
};

/// The architecture that a model stores. The layers follow from it.
struct Shape {
    std::string model = "hybrid";
    int tracks = 5;
    int given_track = -1;
    bool published = false;
    bool has_compass = true;
    int width = 128; ///< The channels of the first layer of a track's generator

    static constexpr std::tuple params{
        param(&Shape::model, "model", "").choices("jamming,composer,hybrid"),
        param(&Shape::tracks, "tracks", "").range(1, max_tracks),
        param(&Shape::given_track, "given_track", "").range(-1, max_tracks - 1),
        param(&Shape::published, "published", ""),
        param(&Shape::has_compass, "has_compass", ""),
        param(&Shape::width, "width", "").range(16, widest_network)};

    void check() const;
};

/// The layers of a shape. The published design at width 512 has the dimensions of Dong, Hsiao, Yang
/// and Yang (AAAI 2018).
struct GanConfig {
    explicit GanConfig(const Shape& shape);

    Variant variant = Variant::hybrid;
    int tracks = 5;
    int given_track = -1; ///< The one that is accompanied, if any
    Grid grid;
    std::int64_t temporal_channels = 0;
    bool temporal_overlap = false;
    std::vector<Layer> generator;
    /// If there are any, they write when each track plays, and `generator` only what it plays.
    std::vector<Layer> rhythm_generator;
    /// If there are any, they write the pitches that each track may use in a phrase.
    std::vector<Layer> compass_generator;
    std::int64_t encoder_channels = 0;
    std::vector<CriticConfig> critics;

    [[nodiscard]] bool has_rhythm() const { return !rhythm_generator.empty(); }
    [[nodiscard]] bool has_compass() const { return !compass_generator.empty(); }
    [[nodiscard]] int written_tracks() const { return given_track < 0 ? tracks : tracks - 1; }
    [[nodiscard]] bool has_shared_latents() const { return variant != Variant::jamming; }
    [[nodiscard]] bool has_private_latents() const { return variant != Variant::composer; }
    /// Each stream has a constant and a temporal part. The shared one comes first.
    [[nodiscard]] int latent_streams() const {
        return (has_shared_latents() ? 1 : 0) + (has_private_latents() ? written_tracks() : 0);
    }
    /// The width of a stream's constant or temporal part. A bar generator receives `bar_latents`
    /// numbers in all.
    [[nodiscard]] int latent_width() const {
        return bar_latents / (variant == Variant::hybrid ? 4 : 2);
    }
    static constexpr int bar_latents = 128;
};

/// How the game is played. The defaults are those of the small size.
struct Recipe {
    int batch = 32;
    int critic_updates = 2;
    double generator_rate = 2e-3;
    double critic_rate = 1e-3;
    std::int64_t steps = 6000;
};

} // namespace rostrum::generators::musegan
