#include "survey/build.hpp"

#include "corpus/selector.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/random.hpp>
#include <support/digest.hpp>
#include <support/json_text.hpp>

#include <fmt/format.h>

#include <map>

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

} // namespace

Survey build(const SurveyOptions& options, const registry::Services& services) {
    std::vector<registry::Metric> metrics;
    metrics.reserve(options.metrics.size());
    for (const auto& metric : options.metrics) metrics.emplace_back(metric.plugin);

    Survey survey{.key = {.title = options.title, .questions = questions(options.quality_alone)}};
    std::string content = to_json(describe(survey.key.questions));
    std::vector<std::pair<Song, Score>> drawn;
    for (const auto& system : options.systems) {
        for (Score& whole : draw_songs(system, options, services)) {
            Song song{.system = system.name, .name = whole.name};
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

Value blind_description(const Key& key) {
    Value described = describe(key);
    described["songs"] = Value::list();
    for (const Song& song : key.songs) described["songs"].push_back(song.id);
    return described;
}

} // namespace rostrum::survey
