#include "musegan/phrase_writer.hpp"

#include "kit/training/runtime.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rostrum::generators::musegan {
namespace {

/// The chosen ones of `count` equal parts.
Rows parts_of(std::span<const float> all, std::size_t count, std::span<const std::size_t> chosen) {
    Rows rows;
    rows.reserve(all.size() / count * chosen.size());
    for (const std::size_t index : chosen) {
        const auto part = all.subspan(index * all.size() / count, all.size() / count);
        rows.insert(rows.end(), part.begin(), part.end());
    }
    return rows;
}

/// The positive ones of twelve logits, as that octave's pitches.
Pitches positive(const float* logits, int octave) {
    unsigned bits = 0;
    for (unsigned i = 0; i < 12; ++i) bits |= static_cast<unsigned>(logits[i] > 0) << i;
    return Pitches(bits) << std::size_t{12} * octave;
}

bool sounds(const Roll& roll) {
    return std::ranges::any_of(roll, [](const Pitches& step) { return step.any(); });
}

} // namespace

/// What a player's generators read for some phrases.
struct PhraseWriter::Inputs {
    std::size_t count = 0;
    Rows latents;
    std::vector<Rows> maps; ///< The encoder's, for each stage. They are empty without a given track

    [[nodiscard]] Inputs only(std::span<const std::size_t> chosen) const {
        Inputs some{chosen.size(), parts_of(latents, count, chosen), {}};
        for (const Rows& map : maps) some.maps.push_back(parts_of(map, count, chosen));
        return some;
    }
    [[nodiscard]] Rows through(const Layers& layers) const {
        Rows rows = layers.front()(latents, maps.front());
        for (std::size_t stage = 1; stage < layers.size(); ++stage)
            rows = layers[stage](rows, maps[stage]);
        return rows;
    }
};

/// When and what a player's tracks may play in one phrase.
struct PhraseWriter::Plan {
    std::vector<char> gates;        ///< [tracks, steps]
    std::vector<float> holds;       ///< [times, tracks]; empty without a rhythm
    std::vector<Pitches> compasses; ///< Empty for a track that never sounds

    [[nodiscard]] Pitches all_pitches() const {
        return std::reduce(compasses.begin(), compasses.end(), Pitches(), std::bit_or());
    }
};

PhraseWriter::PhraseWriter(const GeneratorImpl& generator) : config_(generator.config()) {
    const torch::NoGradGuard no_gradients;
    const auto frozen = [](const std::vector<BarGenerator>& all, std::size_t index) {
        const std::vector<Folded> layers =
            all.empty() ? std::vector<Folded>() : all[index]->folded();
        return Layers(layers.begin(), layers.end());
    };
    for (const torch::nn::Sequential& stages : generator.temporal_) {
        Layers& layers = temporal_.emplace_back();
        for (const auto& stage : stages->children())
            layers.emplace_back(stage->as<StageImpl>()->folded());
    }
    for (const Stage& stage : generator.encoder_) encoder_.emplace_back(stage->folded());
    for (std::size_t index = 0; index < generator.bars_.size(); ++index) {
        const std::vector<Folded> layers = generator.bars_[index]->folded();
        Player player{{},
                      frozen(generator.rhythms_, index),
                      frozen(generator.compasses_, index),
                      Layers(layers.begin(), layers.end() - 2),
                      {},
                      FrozenLayer(layers.back())};
        const auto& [matrix, bias, slope] = layers.end()[-2];
        for (int octave = 0; octave < octaves; ++octave) {
            player.octaves.emplace_back(
                Folded{matrix.chunk(octaves, 1)[octave], bias.chunk(octaves)[octave], slope});
        }
        players_.push_back(std::move(player));
    }
    for (int track = 0, written = 0; track < config_.tracks; ++track) {
        if (track != config_.given_track)
            players_[written++ % players_.size()].tracks.push_back(track);
    }
}

Rows PhraseWriter::unroll(std::span<const float> latents, std::size_t stream) const {
    const std::size_t parts = latents.size() / config_.latent_width();
    std::vector<std::size_t> constant;
    std::vector<std::size_t> temporal;
    for (std::size_t part = 2 * stream; part < parts; part += 2 * temporal_.size()) {
        constant.insert(constant.end(), phrase_bars, part);
        temporal.push_back(part + 1);
    }
    Rows bars = parts_of(latents, parts, temporal);
    for (const FrozenLayer& layer : temporal_[stream]) bars = layer(bars);
    return side_by_side(parts_of(latents, parts, constant), bars, constant.size());
}

std::vector<Rows> PhraseWriter::encode(std::span<const Phrase> given) const {
    std::vector<Rows> maps(config_.generator.size() + 1);
    if (given.empty()) return maps;
    const torch::Tensor rolls = music_of(given, config_.grid).rolls;
    std::span<const float> rows(rolls.const_data_ptr<float>(), rolls.numel());
    for (auto map = maps.rbegin(); const FrozenLayer& layer : encoder_) rows = *map++ = layer(rows);
    return maps;
}

std::vector<PhraseWriter::Plan> PhraseWriter::plan(const Player& player,
                                                   const Inputs& inputs) const {
    const Grid& grid = config_.grid;
    const std::size_t tracks = player.tracks.size();
    const std::size_t steps = grid.steps_per_phrase();
    std::vector plans(
        inputs.count,
        Plan{std::vector<char>(tracks * steps, 1), {}, std::vector(tracks, ~Pitches())});
    if (!config_.has_rhythm()) return plans;

    const Rows rhythms = inputs.through(player.rhythm);
    const Rows compasses = config_.has_compass() ? inputs.through(player.compass) : Rows();
    const std::size_t patch = grid.patch_steps;
    const std::size_t times = grid.times_per_phrase();
    for (std::size_t phrase = 0; phrase < plans.size(); ++phrase) {
        Plan& own = plans[phrase];
        own.holds.resize(times * tracks);
        for (std::size_t track = 0; track < tracks; ++track) {
            const auto rhythm = [&](std::size_t time) {
                return &rhythms[((phrase * times + time) * tracks + track) * grid.rhythm_size()];
            };
            const std::span gates(&own.gates[track * steps], steps);
            for (std::size_t first = 0; first < times; first += times / phrase_bars) {
                const std::size_t end = first + times / phrase_bars;
                float plays = 0;
                for (std::size_t time = first; time < end; ++time) plays += rhythm(time)[patch + 1];
                for (std::size_t time = first; time < end; ++time) {
                    own.holds[time * tracks + track] = 1 / (1 + std::exp(-rhythm(time)[patch]));
                    for (std::size_t step = 0; step < patch; ++step)
                        gates[time * patch + step] =
                            static_cast<char>(std::min(plays, rhythm(time)[step]) > 0);
                }
            }
            const bool ever_sounds = std::ranges::find(gates, 1) != gates.end();
            if (!ever_sounds || config_.has_compass()) own.compasses[track].reset();
            for (int octave = 0; octave < octaves && ever_sounds && config_.has_compass();
                 ++octave) {
                std::array<float, 12> sums{};
                for (std::size_t bar = phrase * phrase_bars; bar < (phrase + 1) * phrase_bars;
                     ++bar) {
                    const float* logits =
                        &compasses[((bar * octaves + octave) * tracks + track) * 12];
                    std::transform(sums.begin(), sums.end(), logits, sums.begin(), std::plus());
                }
                own.compasses[track] |= positive(sums.data(), octave);
            }
        }
    }
    return plans;
}

void PhraseWriter::for_each_octave(const Player& player, const Inputs& inputs,
                                   const std::vector<Plan>& plans, const VisitOctave& visit) const {
    std::vector<std::size_t> playing;
    for (std::size_t phrase = 0; phrase < plans.size(); ++phrase) {
        if (plans[phrase].all_pitches().any()) playing.push_back(phrase);
    }
    if (playing.empty()) return;
    const Inputs some = inputs.only(playing);
    const Rows stems = some.through(player.stem);
    const std::size_t tracks = player.tracks.size();
    std::vector<std::size_t> patches(config_.grid.times_per_phrase());
    for (std::size_t index = 0; index < playing.size(); ++index) {
        const Plan& own = plans[playing[index]];
        const auto share_of = [&](const Rows& all) {
            return std::span(all).subspan(index * all.size() / some.count, all.size() / some.count);
        };
        for (int octave = 0; octave < octaves; ++octave) {
            if ((own.all_pitches() >> std::size_t{12} * octave & Pitches(0xFFF)).none()) continue;
            Rows map;
            if (config_.given_track >= 0) {
                for (std::size_t time = 0; time < patches.size(); ++time)
                    patches[time] = time * octaves + octave;
                map = parts_of(share_of(some.maps.back()), patches.size() * octaves, patches);
            }
            Rows logits = player.output(
                player.octaves[octave](share_of(stems), share_of(some.maps.end()[-2])), map);
            for (std::size_t place = tracks; place < own.holds.size(); ++place) {
                float* now = &logits[12 * place];
                const float* before = now - 12 * tracks;
                const float share = own.holds[place];
#pragma omp simd
                for (int i = 0; i < 12; ++i) now[i] += share * (before[i] - now[i]);
            }
            visit(playing[index], octave, logits);
        }
    }
}

void PhraseWriter::play(const Player& player, const Inputs& inputs,
                        std::span<Phrase> phrases) const {
    const std::vector<Plan> plans = plan(player, inputs);
    const std::size_t tracks = player.tracks.size();
    const std::size_t patch = config_.grid.patch_steps;
    for_each_octave(
        player, inputs, plans, [&](std::size_t phrase, int octave, std::span<const float> logits) {
            for (std::size_t track = 0; track < tracks; ++track) {
                Roll& roll = phrases[phrase][player.tracks[track]];
                const char* gates = &plans[phrase].gates[track * roll.size()];
                const Pitches compass = plans[phrase].compasses[track];
                for (std::size_t first = 0, place = track; first < roll.size();
                     first += patch, place += tracks) {
                    const Pitches pitches = positive(&logits[12 * place], octave) & compass;
                    for (std::size_t step = first; step < first + patch && pitches.any(); ++step) {
                        if (gates[step] != 0) roll[step] |= pitches;
                    }
                }
            }
        });
}

// A barely trained generator is unsure of every cell. Its best guesses then stand in for a silent
// phrase.
void PhraseWriter::guess(const Player& player, const Inputs& inputs, Phrase& phrase) const {
    constexpr std::ptrdiff_t guesses = 32;
    std::vector<Plan> plans = plan(player, inputs);
    std::ranges::fill(plans.front().compasses, ~Pitches());
    const std::size_t tracks = player.tracks.size();
    std::vector<std::vector<std::tuple<float, std::size_t, std::size_t>>> cells(tracks);
    for_each_octave(player, inputs, plans,
                    [&](std::size_t /*phrase*/, int octave, std::span<const float> logits) {
                        for (std::size_t at = 0; at < logits.size(); ++at)
                            cells[at / 12 % tracks].emplace_back(
                                -logits[at], at / 12 / tracks, std::size_t{12} * octave + at % 12);
                    });
    const std::size_t patch = config_.grid.patch_steps;
    for (std::size_t track = 0; track < tracks; ++track) {
        std::ranges::partial_sort(cells[track], cells[track].begin() + guesses);
        for (const auto& [doubt, time, row] : std::span(cells[track]).first(guesses)) {
            for (Pitches& step :
                 std::span(phrase[player.tracks[track]]).subspan(time * patch, patch))
                step[row] = true;
        }
    }
}

void PhraseWriter::write_batch(std::span<const float> latents, std::span<const Phrase> given,
                               std::span<Phrase> phrases) const {
    Inputs inputs{phrases.size(), {}, encode(given)};
    const Rows shared = config_.has_shared_latents() ? unroll(latents, 0) : Rows();
    const auto for_each_player = [&](const auto& visit) {
        for (std::size_t stream = temporal_.size() - players_.size();
             const Player& player : players_) {
            check_interrupt();
            inputs.latents =
                config_.has_private_latents()
                    ? side_by_side(shared, unroll(latents, stream++), phrases.size() * phrase_bars)
                    : shared;
            visit(player);
        }
    };
    for_each_player([&](const Player& player) { play(player, inputs, phrases); });

    std::vector<std::size_t> silent;
    for (std::size_t index = 0; index < phrases.size() && given.empty(); ++index) {
        if (std::ranges::none_of(phrases[index], sounds)) silent.push_back(index);
    }
    if (silent.empty()) return;
    for_each_player([&](const Player& player) {
        for (const std::size_t& index : silent)
            guess(player, inputs.only({&index, 1}), phrases[index]);
    });
}

std::vector<Phrase> PhraseWriter::write(std::span<const float> latents,
                                        std::span<const Phrase> given) const {
    const std::size_t size = 2 * temporal_.size() * config_.latent_width();
    std::vector phrases(latents.size() / size,
                        Phrase(config_.tracks, Roll(config_.grid.steps_per_phrase())));
    for (std::size_t first = 0; first < phrases.size(); first += batch) {
        const std::size_t count = std::min(batch, phrases.size() - first);
        write_batch(latents.subspan(first * size, count * size),
                    given.empty() ? given : given.subspan(first, count),
                    std::span(phrases).subspan(first, count));
    }
    return phrases;
}

} // namespace rostrum::generators::musegan
