#pragma once

#include "../kit/state_field.hpp"

#include <rostrum/generator.hpp>

#include <numeric>
#include <string>
#include <vector>

namespace rostrum::controls {

inline std::string path_of(const std::string& folder, std::size_t slot) {
    return folder + "/" + std::to_string(slot) + ".mid";
}

/// Gives a sampler the training that all controls share: the model is the pieces themselves.
template <class Sampler> struct KeepsPieces : Sampler {
    int max_pieces = 10'000;
    static constexpr std::tuple params{
        param(&KeepsPieces::max_pieces, "max_pieces",
              "The most pieces to keep, drawn evenly from the corpus")
            .range(1, 1'000'000)};

    Trained train(const TrainJob& job) const {
        const auto room = static_cast<std::size_t>(max_pieces);
        Random random(job.seed());
        std::size_t seen = 0;
        job.corpus().for_each([&](const Piece& piece) {
            if (piece.all_notes().empty()) return;
            ++seen;
            const std::size_t slot =
                seen <= room ? seen - 1 : random.below(seen); // reservoir sampling
            if (slot < room) job.host().write_piece(path_of(job.model_folder(), slot), piece);
        });
        if (seen == 0) throw Error("the corpus has no piece with a note");
        const Value kept = Value::object({{"pieces", std::min(seen, room)}});
        return {kept, kept};
    }
};

/// Emits `change(score, random)` of one kept piece after another, in a seeded order that uses
/// each before it repeats any. A share `collapse` of the output comes from the first alone.
template <class Change>
void emit_changed(const SampleJob& job, Change change, double collapse = 0) {
    std::vector<std::size_t> order(
        generators::StateField(job.model().state())["pieces"].integer(1, 1'000'000));
    std::iota(order.begin(), order.end(), 0);
    Random(job.seed()).shuffle(order);
    job.host().parallel_for(job.count(), [&](std::size_t index) {
        job.host().throw_if_cancelled();
        Random random(job.seed(index));
        const std::size_t source = order[random.uniform() < collapse ? 0 : index % order.size()];
        job.host().read_pieces(path_of(job.model().folder(), source), [&](const Piece& piece) {
            Score score(piece);
            score.primer_end = 0;
            change(score, random);
            job.emit(index, score.view());
        });
    });
}

} // namespace rostrum::controls
