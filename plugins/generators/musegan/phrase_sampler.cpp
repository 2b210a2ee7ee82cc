#include "musegan/phrase_sampler.hpp"

#include "musegan/rhythm.hpp"

namespace rostrum::generators::musegan {
namespace {

torch::Tensor draw_latents(const GanConfig& config, std::uint64_t seed, std::int64_t phrases) {
    Random random(seed);
    torch::Tensor uniform =
        torch::empty({phrases, config.latent_streams(), 2, config.latent_width()});
    for (float& number : std::span(uniform.data_ptr<float>(), uniform.numel()))
        number = static_cast<float>(random.uniform());
    if (phrases > 1) uniform.slice(0, 1).select(2, 0).copy_(uniform[0].select(1, 0));
    return truncated_normal(uniform);
}

/// `PhraseSampler::batch` rows from `first` on, filled up with zeros.
torch::Tensor padded_batch(const torch::Tensor& all, std::int64_t first) {
    const torch::Tensor some = all.slice(0, first, first + PhraseSampler::batch);
    return torch::constant_pad_nd(some, {0, 0, 0, 0, 0, 0, 0, PhraseSampler::batch - some.size(0)});
}

/// A barely trained generator is unsure of every cell. Its best guesses then stand in for a silent
/// phrase.
torch::Tensor likeliest_cells(const torch::Tensor& logits) {
    constexpr std::int64_t count = 32;
    const torch::Tensor best = std::get<1>(logits.flatten().topk(count));
    return torch::zeros(logits.numel(), logits.options())
        .index_fill_(0, best, 1)
        .view(logits.sizes());
}

} // namespace

torch::Tensor latents_of(const GanConfig& config, const MuseGan::Sampling& sampling,
                         std::uint64_t seed, std::size_t index, std::int64_t phrases) {
    if (sampling.mode == "inference") return draw_latents(config, mix_seed(seed, index), phrases);
    const auto side = static_cast<std::size_t>(sampling.grid);
    const auto corner = [&](std::size_t which) {
        return draw_latents(config, mix_seed(seed, index / (side * side) * 3 + which), phrases);
    };
    const auto share = [&](std::size_t place) {
        return static_cast<double>(place % side) / static_cast<double>(side - 1);
    };
    const torch::Tensor origin = corner(0);
    return origin + share(index) * (corner(1) - origin) +
           share(index / side) * (corner(2) - origin);
}

PhraseSampler::PhraseSampler(Gan& gan, const Runtime& runtime,
                             const std::vector<Instrument>& instruments)
    : gan_(&gan), options_(torch::device(runtime.device()).dtype(working_type(runtime))) {
    gan.generator()->freeze(working_type(runtime));
    for (int track = 0; track < gan.config().tracks; ++track) {
        if (track != gan.config().given_track) written_.push_back(track);
        is_drums_.push_back(instruments.at(track).is_drums);
    }
}

Logits PhraseSampler::run(const torch::Tensor& latents, const torch::Tensor& given) const {
    Logits logits = gan_->generator()->logits(latents.to(options_),
                                              given.defined() ? given.to(options_) : given);
    logits.pitches = logits.pitches.to(torch::kCPU, torch::kBFloat16);
    if (logits.rhythm.defined())
        logits.rhythm = gate_logits(logits.rhythm).to(torch::kCPU, torch::kBFloat16);
    return logits;
}

void PhraseSampler::read(const Logits& logits, std::int64_t row, std::int64_t place,
                         std::vector<NoteReader>& readers) const {
    const std::vector<torch::Tensor> pitches = logits.pitches[row].unbind(1);
    const std::vector<torch::Tensor> rhythms = logits.rhythm.defined()
                                                   ? logits.rhythm[row].unbind(1)
                                                   : std::vector<torch::Tensor>(pitches.size());
    bool sounds = gan_->config().given_track >= 0;
    for (std::size_t track = 0; track < written_.size(); ++track)
        sounds = readers[written_[track]].read(pitches[track], place, rhythms[track]) || sounds;
    for (std::size_t track = 0; track < written_.size() && !sounds; ++track)
        readers[written_[track]].read(likeliest_cells(pitches[track]), place);
}

std::vector<Parts> PhraseSampler::sample(const std::vector<torch::Tensor>& latents,
                                         const std::vector<torch::Tensor>& given) const {
    const torch::NoGradGuard no_gradients;
    const Grid& grid = gan_->config().grid;
    const torch::Tensor all_latents = torch::cat(latents);
    const torch::Tensor all_given = given.empty() ? torch::Tensor() : torch::cat(given);
    std::vector<Parts> pieces;
    Logits logits;
    std::int64_t done = 0;
    for (const torch::Tensor& piece : latents) {
        std::vector<NoteReader> readers;
        readers.reserve(is_drums_.size());
        for (const bool is_drums : is_drums_) readers.emplace_back(grid, is_drums);
        for (std::int64_t phrase = 0; phrase < piece.size(0); ++phrase, ++done) {
            if (done % batch == 0)
                logits = run(padded_batch(all_latents, done),
                             given.empty() ? all_given : padded_batch(all_given, done));
            read(logits, done % batch, phrase, readers);
        }
        Parts& parts = pieces.emplace_back();
        for (const NoteReader& reader : readers) parts.push_back(reader.notes());
    }
    return pieces;
}

} // namespace rostrum::generators::musegan
