#include "migration/music_vae.hpp"
#include "kit/weights/architecture.hpp"
#include "kit/weights/weights.hpp"
#include "music_vae/objective.hpp"
#include "music_vae/windows.hpp"

#include <rostrum/generator.hpp>

#include <fmt/format.h>

#include <optional>

namespace rostrum::generators {
namespace {

/// What to decode for each piece of a job, and the style to write it in.
struct Latents {
    std::vector<torch::Tensor> points;
    std::vector<Line> lines;

    void add(torch::Tensor point, const Style& style, std::string origin = {}) {
        points.push_back(std::move(point));
        lines.push_back({.notes = {}, .style = style, .source = std::move(origin)});
    }
};

Latents draw_from_prior(const SampleJob& job, const MelodyState& state, const Vae& network) {
    Latents latents;
    for (std::size_t index = 0; index < job.count(); ++index) {
        check_interrupt();
        Random random(mix_seed(job.seed(index), 0));
        const Style& style = state.styles[random.below(state.styles.size())];
        latents.add(
            torch::randn({network->shape().latent}, at::detail::createCPUGenerator(random.next())),
            style);
    }
    latents.points = network->from_prior(torch::stack(latents.points)).unbind();
    return latents;
}

/// The mean latent of each primer's first window. A shorter primer is filled up with silence.
Latents encode_primers(const SampleJob& job, const MelodyState& state, const Vae& network) {
    const MelodyEncoding& encoding = state.encoding;
    const auto bar = static_cast<int>(network->shape().steps_per_bar);
    Latents latents;
    Usage usage;
    const VaeImpl::Shared layouts = make_layouts();
    for (const Line& primer : read_primers(job, state)) {
        if (!fits_bars(primer.style, bar, encoding)) {
            usage.skip(fmt::format("in {}/{}", primer.style.numerator, primer.style.denominator));
            continue;
        }
        usage.use();
        if (latents.points.size() <= job.count()) {
            const std::array window{
                primer.encode(encoding, static_cast<int>(network->shape().bars) * bar).tokens};
            latents.add(network->encode(window, layouts).mean[0], primer.style, primer.source);
        }
    }
    usage.report(job.host(), "melodies to encode",
                 fmt::format("bars of {} sixteenths, as in training", bar));
    return latents;
}

Latents repeat(const Latents& given, std::size_t count) {
    Latents latents;
    for (std::size_t index = 0; index < count; ++index) {
        const Line& line = given.lines[index % given.lines.size()];
        latents.add(given.points[index % given.points.size()], line.style, line.source);
    }
    return latents;
}

/// Paths of `points` latents from the first primer to the second, from the third to the fourth, and
/// so on.
Latents interpolate(const Latents& given, std::size_t count, std::size_t points) {
    if (given.points.size() < 2) {
        throw Error("interpolation needs two usable primers, and there is one");
    }
    Latents latents;
    for (std::size_t index = 0; index < count; ++index) {
        const std::size_t from = 2 * (index / points) % given.points.size();
        const std::size_t to = (from + 1) % given.points.size();
        const double t = static_cast<double>(index % points) / static_cast<double>(points - 1);
        latents.add(slerp(given.points[from], given.points[to], t),
                    given.lines[t <= 0.5 ? from : to].style,
                    given.lines[from].source + " to " + given.lines[to].source);
    }
    return latents;
}

struct MusicVae : NeuralParams {
    static constexpr About about{
        .name = "music_vae",
        .version = 2,
        .summary =
            "MusicVAE: an autoencoder of melodies that samples, reconstructs and interpolates.",
        .details =
            "A bidirectional LSTM encodes 2 to 16 bars as one latent. A conductor LSTM unrolls it "
            "into a vector a bar, from which a decoder LSTM writes that bar. `layers` and `width` "
            "are the decoder's. It learns from the melodies in the corpus's commonest length of "
            "bar. Its `valid_nll` and its scores are upper bounds: reconstruction plus KL."};
    static constexpr bool fine_tunes = true;

    int bars = 16;
    std::string decoder = "hierarchical";
    std::optional<double> free_bits;
    std::optional<double> beta;
    static constexpr auto params = std::tuple_cat(
        neural_params,
        std::tuple{
            param(&MusicVae::bars, "bars", "The length of a piece: 2, 4, 8 or 16").range(2, 16),
            param(&MusicVae::decoder, "decoder",
                  "With a conductor, or one LSTM for the whole piece")
                .choices("hierarchical,flat"),
            param(&MusicVae::free_bits, "free_bits",
                  "The KL that a piece may use at no cost; if unset, the size's own")
                .range(0, 10'000)
                .per_run(),
            param(&MusicVae::beta, "beta",
                  "The weight of the KL beyond that; if unset, the size's own")
                .range(0, 100)
                .per_run()});

    struct Sampling : generators::Sampling {
        std::optional<int> points;
        static constexpr auto params = std::tuple_cat(
            draw_params,
            std::tuple{param(&Sampling::points, "points",
                             "Pieces along each interpolation, both ends included; 5 if unset")
                           .range(2, 10'000)});
    };
    static constexpr std::array operations{
        Operation{"sample", "Decodes latents drawn from the prior.", ""},
        Operation{"reconstruct", "Encodes the start of each primer, and decodes its mean latent.",
                  "primers"},
        Operation{"interpolate",
                  "Writes `points` pieces from the first primer to the second, then from the third "
                  "to the fourth, and so on.",
                  "primers"}};

    void check() const {
        recipe().shape.check();
        if (free_bits && beta == 0.0) throw UsageError("free_bits has no effect when beta is 0");
    }

    [[nodiscard]] VaeRecipe recipe() const {
        VaeRecipe chosen = vae_recipe(*this, bars, decoder == "flat");
        chosen.free_bits = free_bits.value_or(chosen.free_bits);
        chosen.beta = beta.value_or(chosen.beta);
        return chosen;
    }

    [[nodiscard]] VaeShape shape_of(const Model& model) const {
        return load_architecture<VaeShape>(migrated_state(model, [&](Value& state) {
            complete_music_vae(state, paper(), bars, decoder == "flat");
        }));
    }

    [[nodiscard]] Vae load(const Model& model, const Runtime& runtime) const {
        Vae network(shape_of(model));
        network->to(runtime.device());
        load_weights(*network, model.folder());
        return network;
    }

    [[nodiscard]] Trained train(const TrainJob& job) const {
        const Runtime runtime(device, job.host(), job.seed());
        VaeRecipe chosen = recipe();
        chosen.adam.rate = rate_for(job, chosen.adam.rate);
        if (job.has_base()) chosen.shape = shape_of(job.base());
        WindowData data = read_windows(job, chosen.shape);
        chosen.shape.steps_per_bar = data.steps_per_bar;
        data.trained.state["architecture"] = store_architecture(chosen.shape);

        Vae network(load_architecture<VaeShape>(data.trained.state), chosen.dropout);
        network->to(runtime.device());
        merge(data.trained.figures, train_vae(job, *this, chosen, network, data));
        return data.trained;
    }

    [[nodiscard]] std::function<Likelihood(const Piece&)> scorer(const Model& model,
                                                                 Host host) const {
        return vae_scorer(load(model, Runtime(sampling_device(), host, 0)));
    }

    void sample(const Sampling& sampling, const SampleJob& job) const {
        if (sampling.points && job.operation() != "interpolate")
            throw UsageError("points has no effect unless the operation is interpolate");
        const Runtime runtime(sampling_device(), job.host(), job.seed());
        const torch::NoGradGuard no_gradients;
        const MelodyState state(job.model().state(), shape_of(job.model()).encoding());
        const Vae network = load(job.model(), runtime);

        Latents latents;
        if (job.operation() == "sample") {
            latents = draw_from_prior(job, state, network);
        } else if (job.operation() == "reconstruct") {
            latents = repeat(encode_primers(job, state, network), job.count());
        } else {
            latents = interpolate(encode_primers(job, state, network), job.count(),
                                  static_cast<std::size_t>(sampling.points.value_or(5)));
        }
        std::vector<std::uint64_t> seeds;
        while (seeds.size() < job.count()) {
            seeds.push_back(job.seed(seeds.size()));
        }
        emit_melodies(
            job,
            network->write(torch::stack(latents.points), seeds, sampling, batching_for(job.host())),
            latents.lines, state.encoding);
    }
};

} // namespace
} // namespace rostrum::generators

ROSTRUM_PLUGINS(rostrum::generators::MusicVae)
