#include "generators/rig/generator_rig.hpp"
#include "platform/process.hpp"

#include <rostrum/builder.hpp>

#include <array>
#include <filesystem>

namespace rostrum::test {

GeneratorRig::GeneratorRig(std::string generator, Value params)
    : generator_(std::move(generator)), params_(std::move(params)), model{scratch_ / "model", {}},
      checkpoint_folder(scratch_ / "checkpoint") {
    platform::keep_freed_memory();
    std::filesystem::create_directory(model.folder);
    std::filesystem::create_directory(checkpoint_folder);
    services.log = [this](bool, std::string_view message) { log.append(message).push_back('\n'); };
}

Value GeneratorRig::train(Scores corpus, Scores valid) {
    const registry::TrainOutcome outcome = registry::Generator(configured(generator_, params_))
                                               .train({.seed = seed,
                                                       .corpus = stream_of(std::move(corpus)),
                                                       .valid = stream_of(std::move(valid)),
                                                       .model_folder = model.folder,
                                                       .checkpoint_folder = checkpoint_folder},
                                                      services);
    model.state = outcome.state;
    return outcome.figures;
}

Scores GeneratorRig::sample(std::size_t count, const Value& params, const std::string& operation,
                            Scores primers) const {
    Scores written(count);
    registry::SampleRequest request{.seed = seed,
                                    .count = count,
                                    .operation = operation,
                                    .params = params.is_null() ? Value::object() : params,
                                    .model = model};
    if (!primers.empty()) request.inputs.push_back(stream_of(std::move(primers), "primers"));
    request.emit = [&](std::size_t index, const Piece& piece) { written.at(index).assign(piece); };
    registry::Generator(configured(generator_, params_)).sample(request, services);
    return written;
}

void GeneratorRig::with_train_job(const std::function<void(const TrainJob&)>& body) const {
    const rostrum_host host = registry::lend(services);
    body(TrainJob({.size = sizeof(rostrum_train_job),
                   .host = &host,
                   .seed = seed,
                   .model_folder = model.folder.c_str(),
                   .checkpoint_folder = checkpoint_folder.c_str()}));
}

Scores scale_tunes(std::size_t count, std::uint64_t seed, int bars, Metre metre, int tonic,
                   double tempo) {
    constexpr std::array scale{0, 2, 4, 5, 7, 9, 11, 12};
    Random random(seed);
    Scores tunes;
    while (tunes.size() < count) {
        PieceBuilder tune;
        tune.tempo(tempo).metre(metre.numerator, metre.denominator).track("Fiddle", 40);
        int degree = 0;
        int direction = 1;
        for (int eighth = 0; eighth < bars * 8 * metre.numerator / metre.denominator; ++eighth) {
            tune.note(tonic + scale.at(degree), 0.5);
            // The first run is whole, so that the key is beyond doubt.
            if (degree == 7 || (eighth > 7 && (degree == 0 || random.below(5) == 0)))
                direction = -direction;
            degree += direction;
        }
        tunes.push_back(tune.build());
        tunes.back().name = "tune" + std::to_string(tunes.size());
    }
    return tunes;
}

std::vector<std::tuple<double, double, int>> notes_of(const Score& score) {
    const auto quarter = static_cast<double>(score.ticks_per_quarter);
    std::vector<std::tuple<double, double, int>> notes;
    notes.reserve(score.notes.size());
    for (const Note& note : score.notes)
        notes.emplace_back(note.start / quarter, note.end / quarter, note.pitch);
    return notes;
}

} // namespace rostrum::test
