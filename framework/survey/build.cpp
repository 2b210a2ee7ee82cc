#include "survey/build.hpp"

#include "corpus/selector.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/random.hpp>
#include <support/digest.hpp>
#include <support/json_text.hpp>

#include <fmt/ranges.h>

#include <map>
#include <set>

namespace rostrum::survey {
namespace {

/// The songs whose names draw the lowest lots. Systems that continued the same primers, and so
/// named their files alike, are then heard on the same ones.
std::vector<Score> draw_songs(const evaluate::LabelledSet& system, const SurveyOptions& options,
                              const registry::Services& services) {
    const corpus::Selector selector(options.tracks);
    std::multimap<std::uint64_t, Score> lowest;
    std::size_t silent = 0;
    const corpus::Tally tally = system.pieces.for_each([&](const Piece& piece) {
        Score score(piece);
        selector.apply(score);
        if (score.notes.empty()) {
            ++silent;
            return;
        }
        lowest.emplace(hash_bytes(piece.name(), options.seed), std::move(score));
        if (lowest.size() > options.songs) lowest.erase(std::prev(lowest.end()));
    });
    for (const auto& [name, reason] : tally.skipped)
        services.log(true, fmt::format("{}: skipped {}: {}", system.name, name, reason));
    if (lowest.empty()) throw Error(fmt::format("{} has no piece with notes to play", system.name));
    if (silent > 0)
        services.log(true, fmt::format("{}: passed over {} with no notes", system.name, silent));
    if (lowest.size() < options.songs)
        services.log(true, fmt::format("{} has only {} of the {} songs wanted", system.name,
                                       lowest.size(), options.songs));
    std::vector<Score> songs;
    for (auto& [lot, score] : lowest) songs.push_back(std::move(score));
    return songs;
}

/// Counts from the first note, as the page skips silence before it.
Score cut(Score score, double seconds) {
    const Piece piece = score.view();
    const double end =
        piece.seconds(std::ranges::min(piece.all_notes(), {}, &Note::start).start) + seconds;
    if (seconds <= 0 || piece.seconds(piece.end()) <= end) return score;
    Score opening;
    slice(piece, 0, piece.tick_at(end), opening);
    return opening;
}

Value measure_song(const Piece& piece, const SurveyOptions& options,
                   const std::vector<registry::Metric>& metrics) {
    Value features = Value::object();
    for (std::size_t i = 0; i < metrics.size(); ++i) {
        std::vector<double> value(metrics[i].size());
        Value& saved = features[options.metrics[i].label];
        if (metrics[i].measure(piece, value))
            saved = metrics[i].columns().empty() ? Value(value[0]) : Value(value);
    }
    return features;
}

void append_music(std::string& text, const Piece& piece) {
    for (const Note& note : piece.all_notes()) {
        text += fmt::format("{} {} {} {},", piece.seconds(note.start), piece.seconds(note.end),
                            note.pitch, note.velocity);
    }
}

std::string music_digest(Score& score) {
    std::string text;
    append_music(text, score.view());
    return digest(text);
}

void check_design(const SurveyOptions& options) {
    const auto& [task, per_listener, human] = options.design;
    if (task != Task::ratings && options.systems.size() < 2)
        throw UsageError(fmt::format("--task {} needs two sets or more", name_of(task)));
    if (task != Task::ratings && options.quality_alone)
        throw UsageError("--quality-only is for --task ratings");
    if (task != Task::human && human) throw UsageError("--human is for --task human");
    std::vector<std::string> names;
    std::ranges::transform(options.systems, std::back_inserter(names),
                           &evaluate::LabelledSet::name);
    if (task == Task::human && std::ranges::count(names, human.value_or("")) == 0)
        throw UsageError(fmt::format("--human must name the set that people wrote: one of {}",
                                     fmt::join(names, ", ")));
    if (per_listener > options.songs)
        throw UsageError(fmt::format("--per-listener is {}, but each set gives only {} --songs",
                                     *per_listener, options.songs));
}

/// Leaves each system as many songs as the one with the fewest, with namesakes in the same places.
void fill_rounds(std::vector<std::vector<Score>>& systems) {
    std::map<std::string, std::size_t> uses;
    std::size_t fewest = systems[0].size();
    for (const auto& songs : systems) {
        fewest = std::min(fewest, songs.size());
        for (const Score& song : songs) ++uses[song.name];
    }
    for (auto& songs : systems) {
        std::ranges::stable_partition(
            songs, [&](const Score& song) { return uses[song.name] == systems.size(); });
        songs.resize(fewest);
    }
}

/// What tells surveys of the same music apart. The plainest has no such text, as in format 1.
std::string design_text(const SurveyOptions& options) {
    if (!needs_whole_rounds(options.design) && options.sound == Sound::plain) return {};
    return fmt::format("{} {}", options.design.per_listener.value_or(0),
                       static_cast<int>(options.sound));
}

} // namespace

Survey build(const SurveyOptions& options, const registry::Services& services) {
    check_design(options);
    std::vector<registry::Metric> metrics;
    metrics.reserve(options.metrics.size());
    for (const auto& metric : options.metrics) metrics.emplace_back(metric.plugin);
    std::vector<std::vector<Score>> systems;
    systems.reserve(options.systems.size());
    for (const auto& system : options.systems)
        systems.push_back(draw_songs(system, options, services));
    if (needs_whole_rounds(options.design)) fill_rounds(systems);

    Survey survey{.key = {.title = options.title,
                          .design = options.design,
                          .questions = questions(options.design.task, options.quality_alone)}};
    if (auto& per_listener = survey.key.design.per_listener; per_listener >= systems[0].size())
        per_listener = systems[0].size();
    std::string content = to_json(describe(survey.key.questions)) + design_text(options);
    std::vector<std::pair<Song, Score>> drawn;
    for (std::size_t system = 0; system < systems.size(); ++system) {
        for (std::size_t round = 0; Score& whole : systems[system]) {
            Song song{.system = options.systems[system].name, .name = whole.name, .round = round++};
            Score heard = cut(std::move(whole), options.seconds);
            const Piece piece = heard.view();
            song.features = measure_song(piece, options, metrics);
            append_music(content, piece);
            drawn.emplace_back(std::move(song), std::move(heard));
        }
    }
    // The music seeds the order too, or every survey with the default seed would have the same one.
    Random(hash_bytes(content, options.seed)).shuffle(drawn);
    survey.key.survey = digest(content + std::to_string(options.seed)).substr(0, 12);
    for (auto& [song, score] : drawn) {
        score.name = song.id = fmt::format("s{:02}", survey.songs.size() + 1);
        survey.key.songs.push_back(std::move(song));
        survey.songs.push_back(std::move(score));
    }
    return survey;
}

std::vector<Score> reference_for(const Survey& survey, const corpus::Corpus& pieces,
                                 const SurveyOptions& options) {
    std::set<std::string> heard;
    for (Score song : survey.songs) heard.insert(music_digest(song));
    const corpus::Selector selector(options.tracks);
    std::vector<Score> reference;
    pieces.map([&](Score& whole) -> corpus::Commit {
        selector.apply(whole);
        if (whole.notes.empty()) return {};
        Score score = cut(whole, options.seconds);
        if (heard.contains(music_digest(score))) return {};
        return [&, score = std::move(score)]() mutable { reference.push_back(std::move(score)); };
    });
    if (reference.empty())
        throw UsageError("the reference has no music but the survey's own songs");
    return reference;
}

} // namespace rostrum::survey
