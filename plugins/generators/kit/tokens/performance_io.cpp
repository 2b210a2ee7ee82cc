#include "kit/tokens/performance_io.hpp"

#include "kit/tokens/usage.hpp"

#include <rostrum/music/bars.hpp>
#include <rostrum/music/edit.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

namespace rostrum::generators::performance {
namespace {

/// No playing comes near this; it ends the sampling of a model that never lets time pass.
constexpr double most_events_per_second = 500;

struct Pieces {
    std::vector<TimedNotes> notes;
    std::vector<Style> styles;
    std::vector<std::string> names;
    Usage usage;
};

Pieces read_pieces(const Corpus& corpus) {
    Pieces pieces;
    corpus.for_each([&](const Piece& piece) {
        if (piece.notes().empty()) {
            pieces.usage.skip("without pitched notes");
        } else if (piece.seconds(piece.end()) > longest_piece_hours * 3600) {
            pieces.usage.skip(fmt::format("over {} hours long", longest_piece_hours));
        } else {
            pieces.notes.push_back(read_notes(piece));
            pieces.styles.push_back(style_of(piece));
            pieces.names.emplace_back(piece.name());
            pieces.usage.use();
        }
    });
    return pieces;
}

Tick tick_in(const Score& score, double seconds) {
    return std::llround(seconds / score.tempos.front().seconds_per_quarter *
                        static_cast<double>(score.ticks_per_quarter));
}

} // namespace

TimedNotes timed_notes(const Piece& piece, std::span<const Note> notes) {
    TimedNotes timed;
    timed.reserve(notes.size());
    for (const Note& note : notes) {
        timed.push_back(
            {piece.seconds(note.start), piece.seconds(note.end), note.pitch, note.velocity});
    }
    std::ranges::stable_sort(timed, {}, &TimedNote::start);
    return timed;
}

TimedNotes read_notes(const Piece& piece) {
    Score score(piece);
    apply_sustain(score);
    const Piece sustained = score.view();
    return timed_notes(sustained, sustained.notes());
}

Style style_of(const Piece& piece) {
    const Metre metre = has_believable_metre(piece) ? main_metre(piece) : Metre{0, 4, 4};
    return {.quarters_per_minute = mean_tempo(piece, 0, piece.end()),
            .numerator = metre.numerator,
            .denominator = metre.denominator,
            .program = piece.tracks().front().program};
}

Data read_data(const TrainJob& job) {
    Pieces train = read_pieces(job.corpus());
    train.usage.report(job.host(), "training pieces", "pitched notes");
    Data data{.train = std::move(train.notes),
              .valid = read_pieces(job.valid()).notes,
              .trained = {.state = Value::object({{"styles", store_styles(train.styles)}}),
                          .figures = {}}};
    train.usage.record(data.trained.figures);
    return data;
}

Examples::Examples(std::span<const TimedNotes> pieces) : pieces_(pieces) {
    for (const TimedNotes& notes : pieces) {
        ends_.push_back((ends_.empty() ? 0 : ends_.back()) + notes.size());
    }
}

Tokens Examples::draw(Random& random, std::size_t length) const {
    const std::size_t note = random.below(ends_.back());
    const auto piece =
        static_cast<std::size_t>(std::ranges::upper_bound(ends_, note) - ends_.begin());
    const TimedNotes& notes = pieces_[piece];
    const double stretch = 1 + (0.025 * random.between(-2, 2));
    return excerpt(notes, note + notes.size() - ends_[piece], length, stretch,
                   random.between(-3, 3));
}

std::vector<Tokens> windows(std::span<const TimedNotes> pieces, std::size_t length) {
    std::vector<Tokens> all;
    for (const TimedNotes& notes : pieces) {
        const Tokens tokens = encode(notes);
        for (std::size_t first = 0; first < tokens.size(); first += length) {
            const auto window =
                std::span(tokens).subspan(first, std::min(length, tokens.size() - first));
            all.emplace_back(window.begin(), window.end());
        }
    }
    return all;
}

Request request_for(std::uint64_t seed, Tokens prefix, double seconds) {
    const std::size_t length =
        prefix.size() + static_cast<std::size_t>(std::ceil(seconds) * most_events_per_second);
    const double end = duration(prefix) + seconds;
    return {.seed = seed, .prefix = std::move(prefix), .length = length, .guide = guide(end)};
}

Prompts make_prompts(const SampleJob& job, double seconds) {
    const std::vector<Style> styles = load_styles(StateField(job.model().state())["styles"]);
    Pieces given;
    if (const auto corpus = job.input("primers")) {
        given = read_pieces(*corpus);
        given.usage.report(job.host(), "primers", "pitched notes");
    }
    Prompts prompts;
    for (std::size_t index = 0; index < job.count(); ++index) {
        job.host().throw_if_cancelled();
        Random random(job.seed(index));
        const bool primed = !given.notes.empty();
        const std::size_t source =
            primed ? index % given.notes.size() : random.below(styles.size());
        prompts.styles.push_back((primed ? given.styles : styles)[source]);
        prompts.origins.push_back(primed ? given.names[source] : "");
        prompts.requests.push_back(
            request_for(random.next(), primed ? encode(given.notes[source]) : Tokens{}, seconds));
    }
    return prompts;
}

Score empty_score(const Style& style) {
    return start_score(style, 1200, "Performance");
}

void add_notes(Score& score, std::uint32_t track, std::span<const TimedNote> notes) {
    for (const TimedNote& note : notes) {
        score.add_note(track, tick_in(score, note.start), tick_in(score, note.end), note.pitch,
                       note.velocity);
    }
}

void emit(const SampleJob& job, std::span<const Tokens> pieces, const Prompts& prompts,
          double seconds) {
    job.host().parallel_for(pieces.size(), [&](std::size_t index) {
        const double primer_end = duration(prompts.requests[index].prefix);
        TimedNotes notes = decode(pieces[index]);
        for (TimedNote& note : notes) {
            note.end = std::min(note.end, primer_end + seconds);
        }
        Score score = empty_score(prompts.styles[index]);
        score.origin = prompts.origins[index];
        add_notes(score, 0, notes);
        score.primer_end = tick_in(score, primer_end);
        job.emit(index, score.view());
    });
}

} // namespace rostrum::generators::performance
