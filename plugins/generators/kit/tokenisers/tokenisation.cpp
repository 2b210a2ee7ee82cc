#include "kit/tokenisers/tokenisation.hpp"

#include "kit/tokenisers/parts.hpp"
#include "kit/weights/architecture.hpp"

#include <algorithm>
#include <array>

namespace rostrum::generators {
namespace {

/// The narrowest encoding that holds most of the corpus, and the commonest number of voices in it.
std::pair<std::string, int> find_texture(const Corpus& corpus, bool melody_is_given) {
    std::array<std::size_t, VoicesEncoding::most_voices + 1> by_tracks{};
    std::array<std::size_t, VoicesEncoding::most_voices + 1> by_lines{};
    std::size_t pieces = 0;
    corpus.map(
        [](const Piece& piece) {
            return std::pair(piece.tracks().size(),
                             std::ranges::all_of(piece.tracks(), is_single_line));
        },
        [&](std::pair<std::size_t, bool> found) {
            const auto [tracks, are_lines] = found;
            const std::size_t written = tracks - (melody_is_given && tracks > 0 ? 1 : 0);
            pieces += written > 0 ? 1 : 0;
            if (written > 0 && written < by_tracks.size()) {
                ++by_tracks.at(written);
                by_lines.at(written) += are_lines ? 1 : 0;
            }
        });
    const auto voices = static_cast<std::size_t>(
        std::max_element(by_tracks.begin() + 1, by_tracks.end()) - by_tracks.begin());
    const char* lines = voices == 1 && !melody_is_given ? "melody" : "voices";
    return {2 * by_lines.at(voices) > pieces ? lines : "performance", static_cast<int>(voices)};
}

} // namespace

void Tokenisation::check() const {
    if (encoding == "voices" && voices == 0) throw UsageError("voices must be 1 or more");
}

Tokenisation TokenParams::tokenisation_for(const TrainJob& job) const {
    if (encoding != "auto" && given != "none" && (encoding == "melody") != (given == "chords")) {
        throw UsageError(given == "chords"
                             ? "given=chords writes a melody, so it needs the melody encoding"
                             : "given=melody writes the other parts, so it needs the voices or "
                               "performance encoding");
    }
    Tokenisation chosen{.encoding = given == "chords" ? "melody" : encoding,
                        .steps_per_quarter = steps_per_quarter,
                        .given = given != "none"};
    if (chosen.encoding == "auto" || chosen.encoding == "voices") {
        const auto [narrowest, voices] = find_texture(job.corpus(), given == "melody");
        chosen.voices = voices;
        if (chosen.encoding == "auto") {
            chosen.encoding = narrowest;
            job.host().info("using the " + narrowest + " encoding");
        }
    }
    if (chosen.encoding == "performance" && steps_per_quarter != TokenParams().steps_per_quarter)
        throw UsageError("a performance has no grid, so `steps_per_quarter` has no effect");
    return chosen;
}

Tokenisation load_tokenisation(const Value& state) {
    return load_architecture<Tokenisation>(state, "tokeniser");
}

std::unique_ptr<Tokeniser> make_tokeniser(const Tokenisation& tokenisation) {
    if (tokenisation.encoding == "melody") return melody_tokeniser(tokenisation);
    if (tokenisation.encoding == "voices") return voices_tokeniser(tokenisation);
    return performance_tokeniser(tokenisation);
}

} // namespace rostrum::generators
