#include "kit/cues/trackers.hpp"
#include "kit/tokenisers/parts.hpp"
#include "kit/tokenisers/tokenisation.hpp"
#include "kit/tokens/key_shift.hpp"
#include "kit/tokens/performance_io.hpp"
#include "kit/tokens/pitch_counts.hpp"

#include <rostrum/music/edit.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numbers>
#include <ranges>

namespace rostrum::generators {
namespace {

using performance::TimedNote;
using performance::TimedNotes;

constexpr double slowest_quarters = 30;
constexpr int widest_transposition = 3;

int step_at(double seconds) {
    return static_cast<int>(std::lround(seconds * performance::steps_per_second));
}
double seconds_at(int step) {
    return static_cast<double>(step) / performance::steps_per_second;
}

bool is_too_long(const Piece& piece, Usage& usage) {
    const bool too_long = piece.seconds(piece.end()) > performance::longest_piece_hours * 3600;
    if (too_long) usage.skip(fmt::format("over {} hours long", performance::longest_piece_hours));
    return too_long;
}

/// The rule changes what a model writes, so each stores whether it is its own.
bool redirects_offs(const Value& state) {
    const StateField stored(state);
    return stored.has("redirects_offs") && stored["redirects_offs"].boolean();
}

bool is_onset(Token token) {
    return token < performance::first_off;
}

/// A model leaps from a register that it does not know to one that it does. So a primer is moved by
/// the fewest octaves at which its notes are at least a tenth as common as at the best one.
void move_to_known_register(Sequence& primer, const PitchCounts& known) {
    PitchCounts notes;
    auto onsets = primer.tokens | std::views::filter(is_onset);
    for (const Token token : onsets) notes.add(token);
    const auto [low, high] = std::ranges::minmax(onsets);
    std::vector<int> shifts;
    for (int shift = -(low / 12 * 12); high + shift < PitchCounts::pitches; shift += 12)
        shifts.push_back(shift);
    std::ranges::stable_sort(shifts, {}, [](int shift) { return std::abs(shift); });
    const auto fit = [&](int shift) { return known.fit(notes, shift) / notes.total(); };
    const double enough = fit(std::ranges::max(shifts, {}, fit)) - std::numbers::ln10;
    const int shift = *std::ranges::find_if(shifts, [&](int each) { return fit(each) >= enough; });
    for (Token& token : primer.tokens) token += token < performance::first_shift ? shift : 0;
    primer.setting.style.shift = shift;
}

/// At most `length` events from a random note on, stretched and transposed.
Excerpt excerpt_of(const PackedSequence& sequence, Random& random, std::size_t length,
                   double stretch, int semitones) {
    const std::span all = sequence.tokens;
    auto onset = std::find_if(all.begin() + random.below(all.size()), all.end(), is_onset);
    if (onset == all.end()) onset = std::ranges::find_if(all, is_onset);

    Token velocity = no_token;
    int steps_before = 0;
    for (const Token token : std::span(all.begin(), onset)) {
        velocity = token >= performance::first_velocity ? token : velocity;
        if (token >= performance::first_shift && token < performance::first_velocity)
            steps_before += token - performance::first_shift + 1;
    }
    // The margin holds the offs of earlier notes, which decoding drops, and the widest chord.
    Sequence window = sequence.unpack(onset - all.begin(), (2 * length) + performance::vocabulary);
    window.tokens.insert(window.tokens.begin(), velocity);
    window.tokens =
        performance::excerpt(performance::decode(window.tokens), 0, length, stretch, semitones);
    window.setting.first_step += steps_before;
    return {.sequence = std::move(window)};
}

class Performances : public Tokeniser {
public:
    int vocabulary() const override { return performance::vocabulary; }

    std::unique_ptr<Tracker> track(const Setting& setting) const override {
        return track_performance(setting.first_step);
    }

    std::string needs() const override { return "pitched notes"; }

    std::vector<Sequence> encode(const Piece& piece, Usage& usage) const override {
        if (is_too_long(piece, usage)) return {};
        return {{performance::encode(performance::read_notes(piece)),
                 {.style = performance::style_of(piece)}}};
    }

    /// Stretched by up to 5%, and transposed by up to a minor third.
    Excerpt excerpt(const PackedSequence& sequence, Random& random,
                    std::size_t length) const override {
        const double stretch = 1 + (0.025 * random.between(-2, 2));
        return excerpt_of(sequence, random, length, stretch,
                          random.between(-widest_transposition, widest_transposition));
    }

    Value remember(std::span<const PackedSequence> train) const override {
        PitchCounts pitches;
        for (const PackedSequence& sequence : train) {
            for (const Token token : sequence.tokens | std::views::filter(is_onset)) {
                for (int by = -widest_transposition; by <= widest_transposition; ++by)
                    pitches.add(token + by);
            }
        }
        Value state = Tokeniser::remember(train);
        pitches.store(state);
        state["redirects_offs"] = true;
        return state;
    }

    SamplingTask prepare(const SampleJob& job, const Value& state,
                         const Brief& brief) const override {
        using Primer = std::pair<std::string, Sequence>;
        const double seconds = brief.expect_seconds();
        const std::vector<Style> styles = load_styles(StateField(state)["styles"]);
        const PitchCounts known(state);
        const auto primers = read_each_primer(job, needs(), [&](const Piece& piece, Usage& usage) {
            std::vector<Sequence> read = encode(piece, usage);
            for (Sequence& sequence : read) move_to_known_register(sequence, known);
            return read.empty() ? std::nullopt : std::optional(Primer(piece.name(), read.front()));
        });
        SamplingTask task;
        std::vector<std::string> origins;
        for (std::size_t index = 0; index < job.count(); ++index) {
            job.host().throw_if_cancelled();
            Random random(job.seed(index));
            auto [origin, start] =
                primers.empty() ? Primer("", {{}, {.style = styles[random.below(styles.size())]}})
                                : primers[index % primers.size()];
            origins.push_back(std::move(origin));
            task.settings.push_back(start.setting);
            task.requests.push_back(performance::request_for(random.next(), std::move(start.tokens),
                                                             seconds, redirects_offs(state)));
        }
        task.emit = [job, seconds, origins, requests = task.requests,
                     settings = task.settings](std::span<const Tokens> pieces) {
            job.host().parallel_for(pieces.size(), [&](std::size_t index) {
                Score score = performance::write(pieces[index], requests[index].prefix, seconds,
                                                 settings[index].style);
                score.origin = origins[index];
                job.emit(index, score.view());
            });
        };
        return task;
    }
};

/// A piece's melody track, which the accompaniment spans. Both are moved to the key of C that the
/// melody suggests.
struct GivenMelody {
    Score melody;
    Setting setting;
    double seconds = 0;
};

std::optional<GivenMelody> read_given_melody(const Piece& piece, Usage& usage) {
    if (is_too_long(piece, usage)) return std::nullopt;
    GivenMelody lead{.melody = melody_of(piece), .setting = {}};
    const Piece melody = lead.melody.view();
    std::vector<StepNote> notes;
    for (const TimedNote& note : performance::timed_notes(melody, melody.notes())) {
        notes.push_back({step_at(note.start), step_at(note.end), note.pitch});
    }
    Style style = performance::style_of(melody);
    style.shift = shift_to_c(melody.notes());
    const int quarter =
        std::max(1, step_at(60 / std::max(style.quarters_per_minute, slowest_quarters)));
    lead.setting = {.style = style,
                    .first_step = notes.front().start,
                    .given = std::make_shared<const GivenPart>(notes, style.shift, quarter)};
    lead.seconds =
        seconds_at(std::max(1, step_at(melody.seconds(melody.end())) - lead.setting.first_step));
    return lead;
}

Score write_accompanied(const GivenMelody& lead, std::span<const Token> tokens, int program) {
    Score score = lead.melody;
    Score timing = lead.melody;
    const Piece clock = timing.view();
    const double start = seconds_at(lead.setting.first_step);
    const std::uint32_t track = score.add_track("Accompaniment", program);
    for (const TimedNote& note : performance::decode(tokens)) {
        const int pitch = note.pitch - lead.setting.style.shift;
        const Tick onset = clock.tick_at(start + note.start);
        const Tick end = clock.tick_at(start + std::min(note.end, lead.seconds));
        if (end > onset && pitch >= 0 && pitch < performance::first_off) {
            score.add_note(track, onset, end, pitch, note.velocity);
        }
    }
    return score;
}

/// All pitched tracks but the melody, as one performance.
class Accompaniments final : public Performances {
public:
    std::string needs() const override {
        return "a melody track and at least one other pitched track";
    }

    std::vector<Sequence> encode(const Piece& piece, Usage& usage) const override {
        if (piece.tracks().size() < 2) {
            usage.skip("without a track besides the melody");
            return {};
        }
        const std::optional<GivenMelody> lead = read_given_melody(piece, usage);
        if (!lead) return {};
        Score others = without_melody(piece);
        TimedNotes notes = performance::read_notes(others.view());
        // Onsets are rounded now, or they would be rounded differently from the melody's.
        for (TimedNote& note : notes) note.start = seconds_at(step_at(note.start));
        Setting setting = lead->setting;
        setting.style.program = others.tracks.front().program;
        setting.first_step = step_at(notes.front().start);
        return {{performance::excerpt(notes, 0, SIZE_MAX, 1, setting.style.shift), setting}};
    }

    Excerpt excerpt(const PackedSequence& sequence, Random& random,
                    std::size_t length) const override {
        return excerpt_of(sequence, random, length, 1, 0);
    }

    SamplingTask prepare(const SampleJob& job, const Value& state,
                         const Brief& brief) const override {
        brief.expect_no_length();
        const std::vector<Style> styles = load_styles(StateField(state)["styles"]);
        std::vector<GivenMelody> leads = read_each_primer(job, "a melody", read_given_melody);
        SamplingTask task;
        for (std::size_t index = 0; index < job.count(); ++index) {
            const GivenMelody& lead = leads[index % leads.size()];
            task.settings.push_back(lead.setting);
            task.requests.push_back(
                performance::request_for(job.seed(index), {}, lead.seconds, redirects_offs(state)));
        }
        task.emit = [job, styles, leads = std::move(leads)](std::span<const Tokens> pieces) {
            job.host().parallel_for(pieces.size(), [&](std::size_t index) {
                const int program = styles[Random(job.seed(index)).below(styles.size())].program;
                job.emit(
                    index,
                    write_accompanied(leads[index % leads.size()], pieces[index], program).view());
            });
        };
        return task;
    }
};

} // namespace

std::unique_ptr<Tokeniser> performance_tokeniser(const Tokenisation& tokenisation) {
    if (tokenisation.given) {
        return std::make_unique<Accompaniments>();
    }
    return std::make_unique<Performances>();
}

} // namespace rostrum::generators
