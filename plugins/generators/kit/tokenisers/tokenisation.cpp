#include "kit/tokenisers/tokenisation.hpp"

#include "kit/arrangement/timeline.hpp"
#include "kit/tokenisers/parts.hpp"
#include "kit/weights/architecture.hpp"

#include <rostrum/music/top_line.hpp>

#include <algorithm>
#include <array>

namespace rostrum::generators {
namespace {

/// Whether a voice strikes the pitch that it has just sounded, with no step of silence between.
bool repeats_a_pitch(const Piece& piece, int steps_per_quarter) {
    return std::ranges::any_of(piece.tracks(), [&](const Track& track) {
        const std::vector<Note> line = top_line(track);
        return std::ranges::adjacent_find(line, [&](const Note& note, const Note& next) {
                   return note.pitch == next.pitch &&
                          piece.quarters(next.start - note.end) * steps_per_quarter < 1;
               }) != line.end();
    });
}

/// How many pieces of a corpus are a single line, or one over block chords.
struct TuneCount {
    std::size_t pieces = 0;
    std::size_t tunes = 0;
    std::size_t with_chords = 0;
};

TuneCount count_tunes(const Corpus& corpus) {
    TuneCount all;
    corpus.map(
        [](const Piece& piece) {
            if (piece.tracks().empty()) return TuneCount{};
            const std::size_t chords = block_chord_track(piece) != nullptr ? 1 : 0;
            const bool is_tune =
                piece.all_tracks().size() == 1 + chords && is_single_line(*melody_track(piece));
            return TuneCount{1, is_tune ? 1U : 0U, chords};
        },
        [&](TuneCount one) {
            all = {all.pieces + one.pieces, all.tunes + one.tunes,
                   all.with_chords + one.with_chords};
        });
    return all;
}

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

/// Whether most pieces have several tracks that keep to a pulse and, if asked, drums among them.
bool is_arranged(const Corpus& corpus, bool needs_drums) {
    std::ptrdiff_t majority = 0;
    corpus.map(
        [&](const Piece& piece) {
            const bool is_band =
                piece.all_tracks().size() > 1 && !(needs_drums && piece.drums().empty());
            return is_band && arrangement::keeps_a_pulse(piece) ? 1 : -1;
        },
        [&](int vote) { majority += vote; });
    return majority > 0;
}

} // namespace

void Tokenisation::check() const {
    if (encoding == "voices" && voices == 0) throw UsageError("voices must be 1 or more");
}

Tokenisation TokenParams::tokenisation_for(const TrainJob& job, bool has_cues) const {
    const bool sets_grid = steps_per_quarter != TokenParams().steps_per_quarter;
    if (encoding == "tune" && (sets_grid || given != "none")) {
        throw UsageError(sets_grid
                             ? "a tune keeps its own rhythms, so `steps_per_quarter` has no effect"
                             : "a tune is written whole, so `given` needs another encoding");
    }
    if (encoding == "tune" || (encoding == "auto" && has_cues && !sets_grid && given == "none")) {
        const TuneCount count = count_tunes(job.corpus());
        if (encoding == "tune" || 2 * count.tunes > count.pieces) {
            if (encoding == "auto") job.host().info("using the tune encoding");
            return {.encoding = "tune", .chords = 10 * count.with_chords > count.pieces};
        }
    }
    if (encoding == "arrangement" && (sets_grid || !has_cues)) {
        throw UsageError(
            sets_grid
                ? "an arrangement has its own grid, so `steps_per_quarter` has no effect"
                : "an arrangement hears its other tracks through cues, so it needs cues=true");
    }
    if (encoding != "auto" && given != "none" && (encoding == "melody") != (given == "chords")) {
        throw UsageError(given == "chords"
                             ? "given=chords writes a melody, so it needs the melody encoding"
                             : "given=melody writes the other parts, so it needs the voices, "
                               "arrangement or performance encoding");
    }
    Tokenisation chosen{.encoding = given == "chords" ? "melody" : encoding,
                        .steps_per_quarter = steps_per_quarter,
                        .given = given != "none"};
    if (chosen.encoding == "auto" || chosen.encoding == "voices") {
        const auto [narrowest, voices] = find_texture(job.corpus(), given == "melody");
        chosen.voices = voices;
        if (chosen.encoding == "auto") {
            const bool arranges =
                has_cues && !sets_grid && is_arranged(job.corpus(), narrowest != "performance");
            chosen.encoding = arranges ? "arrangement" : narrowest;
            job.host().info("using the " + chosen.encoding + " encoding");
        }
    }
    if (chosen.encoding == "voices") {
        job.corpus().map(
            [&](const Piece& piece) { return repeats_a_pitch(piece, steps_per_quarter) ? 1 : 0; },
            [&](int repeats) { chosen.repeats = chosen.repeats || repeats > 0; });
    }
    if (chosen.encoding == "performance" && sets_grid)
        throw UsageError("a performance has no grid, so `steps_per_quarter` has no effect");
    return chosen;
}

Tokenisation load_tokenisation(const Value& state) {
    return load_architecture<Tokenisation>(state, "tokeniser");
}

std::unique_ptr<Tokeniser> make_tokeniser(const Tokenisation& tokenisation) {
    if (tokenisation.encoding == "tune") return tune_tokeniser(tokenisation);
    if (tokenisation.encoding == "melody") return melody_tokeniser(tokenisation);
    if (tokenisation.encoding == "voices") return voices_tokeniser(tokenisation);
    if (tokenisation.encoding == "arrangement") return arrangement_tokeniser(tokenisation);
    return performance_tokeniser(tokenisation);
}

} // namespace rostrum::generators
