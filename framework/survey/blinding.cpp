#include "survey/blinding.hpp"

#include <rostrum/builder.hpp>
#include <rostrum/music/edit.hpp>

#include <fmt/format.h>

namespace rostrum::survey {
namespace {

Score sound_test() {
    Score score =
        PieceBuilder().melody({48, 55, 60, 64, 67, 72}, 0.5).chord({48, 64, 67, 72}, 3).build();
    score.name = "test";
    return score;
}

Score as_played(Score score, Sound sound) {
    apply_sustain(score);
    const Piece piece = score.view();
    Score played;
    slice(piece, std::ranges::min(piece.all_notes(), {}, &Note::start).start, piece.end() + 1,
          played);
    played.name = score.name;
    // Many generators write only one velocity, which a SoundFont's timbre or the page's source
    // would give away. This mean leaves room for accents of twice as much.
    constexpr double mean_velocity = 64;
    double total = 0;
    for (const Note& note : played.notes) total += note.velocity;
    const double scale = mean_velocity * static_cast<double>(played.notes.size()) / total;
    for (Note& note : played.notes)
        note.velocity =
            static_cast<std::uint8_t>(std::clamp(std::lround(note.velocity * scale), 1L, 127L));
    if (sound == Sound::piano) {
        for (Score::Part& track : played.tracks) track.program = 0;
    }
    return played;
}

} // namespace

Value blind_description(const Key& key) {
    Value described = Value::object({{"format", key.format},
                                     {"survey", key.survey},
                                     {"title", key.title},
                                     {"task", name_of(key.design.task)},
                                     {"questions", describe(key.questions)}});
    // The page learns which songs are heard together only if it must, and never which are alike.
    std::vector<std::vector<std::size_t>> rounds;
    if (key.design.per_listener || key.design.task == Task::choice) {
        rounds = rounds_of(key);
    } else {
        for (std::size_t song = 0; song < key.songs.size(); ++song) rounds.push_back({song});
    }
    for (const auto& round : rounds) {
        Value ids = Value::list();
        for (const std::size_t song : round) ids.push_back(key.songs[song].id);
        described["rounds"].push_back(std::move(ids));
    }
    described["rounds_heard"] = key.design.per_listener.value_or(rounds.size());
    return described;
}

std::vector<Score> blind_songs(const Survey& survey, Sound sound) {
    std::vector<Score> songs = survey.songs;
    songs.push_back(sound_test());
    double minutes = 0;
    for (Score& song : songs) {
        song = as_played(std::move(song), sound);
        const Piece piece = song.view();
        minutes += piece.seconds(piece.end()) / 60;
    }
    // The page holds the recordings, at 1.3 MB a minute.
    constexpr double most_minutes = 120;
    if (sound != Sound::plain && minutes > most_minutes) {
        throw UsageError(fmt::format("the songs last {:.0f} minutes, and a page can hold {} of "
                                     "recorded sound; use --seconds, or fewer --songs",
                                     std::ceil(minutes), most_minutes));
    }
    return songs;
}

} // namespace rostrum::survey
