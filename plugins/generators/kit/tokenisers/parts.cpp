#include "kit/tokenisers/parts.hpp"

#include "kit/tokenisers/voices.hpp"
#include "kit/tokens/primer_marks.hpp"

#include <rostrum/music/key.hpp>
#include <rostrum/music/top_line.hpp>

#include <algorithm>
#include <array>

namespace rostrum::generators {
namespace {

Score some_tracks(const Piece& piece, bool melody) {
    const auto line = static_cast<std::size_t>(melody_track(piece) - piece.tracks().data());
    Score score(piece);
    mark_primer(score, PrimerUse::accompanied);
    std::erase_if(score.notes, [&](const Note& note) {
        return note.track >= piece.tracks().size() || (note.track == line) != melody;
    });
    return score;
}

} // namespace

bool is_single_line(const Track& track) {
    return 10 * track.onsets().size() >= 9 * track.notes().size();
}

Score melody_of(const Piece& piece) {
    return some_tracks(piece, true);
}
Score without_melody(const Piece& piece) {
    return some_tracks(piece, false);
}

int shift_of_key(std::span<const Note> notes) {
    return shift_between(find_key(notes).value_or(Key{}).relative_major(), 0);
}

WeightedSampler::Draw WeightedSampler::draw(Random& random) const {
    const std::size_t item = random.below(total());
    const auto sequence =
        static_cast<std::size_t>(std::ranges::upper_bound(ends_, item) - ends_.begin());
    return {sequence, item - (sequence == 0 ? 0 : ends_[sequence - 1])};
}

void draw_from_grid(Dataset& dataset, std::vector<Sequence> sequences,
                    std::size_t tokens_per_step) {
    WeightedSampler sampler;
    for (const Sequence& sequence : sequences) {
        sampler.add(sequence.tokens.size() / tokens_per_step);
    }
    dataset.draw = [sampler, tokens_per_step, all = std::move(sequences)](Random& random,
                                                                          std::size_t length) {
        constexpr std::size_t longest_lead = 1024;
        const Sequence& sequence = all[sampler.draw(random).sequence];
        const std::size_t steps = std::min(length, sequence.tokens.size()) / tokens_per_step;
        const std::size_t room = (sequence.tokens.size() / tokens_per_step) - steps;
        // Drawn past both ends and pulled back, so that openings and endings are not rare.
        const std::size_t margin = steps / 4;
        const std::size_t first =
            std::clamp(random.below(room + (2 * margin) + 1), margin, room + margin) - margin;
        const std::size_t lead = std::min(first, longest_lead);

        const auto tokens =
            std::span(sequence.tokens)
                .subspan((first - lead) * tokens_per_step, (lead + steps) * tokens_per_step);
        Excerpt excerpt{.sequence = {{tokens.begin(), tokens.end()}, sequence.setting},
                        .lead = lead * tokens_per_step,
                        .first_position = first * tokens_per_step};
        excerpt.sequence.setting.first_step += static_cast<int>(first - lead);
        return excerpt;
    };
}

Texture load_texture(const StateField& state) {
    const std::string encoding = state["encoding"].text();
    if (encoding != "melody" && encoding != "voices" && encoding != "performance")
        state["encoding"].reject("melody, voices or performance");
    return {encoding,
            state["voices"].integer(encoding == "voices" ? 1 : 0, VoicesEncoding::most_voices)};
}

Texture find_texture(const Corpus& corpus, bool melody_is_given) {
    std::array<std::size_t, VoicesEncoding::most_voices + 1> by_tracks{};
    std::array<std::size_t, VoicesEncoding::most_voices + 1> by_lines{};
    std::size_t pieces = 0;
    corpus.for_each([&](const Piece& piece) {
        const std::size_t tracks = piece.tracks().size();
        const std::size_t written = tracks - (melody_is_given && tracks > 0 ? 1 : 0);
        pieces += written > 0 ? 1 : 0;
        if (written > 0 && written < by_tracks.size()) {
            ++by_tracks.at(written);
            by_lines.at(written) += std::ranges::all_of(piece.tracks(), is_single_line) ? 1 : 0;
        }
    });
    const auto voices = static_cast<std::size_t>(
        std::max_element(by_tracks.begin() + 1, by_tracks.end()) - by_tracks.begin());
    const char* lines = voices == 1 && !melody_is_given ? "melody" : "voices";
    return {2 * by_lines.at(voices) > pieces ? lines : "performance", static_cast<int>(voices)};
}

} // namespace rostrum::generators
