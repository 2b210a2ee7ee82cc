#include "python/pieces.hpp"

#include "python/notes.hpp"

#include <rostrum/music_files.hpp>

#include <nanobind/stl/shared_ptr.h>

namespace rostrum::python {
namespace {

static_assert(sizeof(Note) == 24 && offsetof(Note, pitch) == 16 && offsetof(Note, track) == 20,
              "pieces.py states this layout to NumPy.");

Score make_score(nb::handle name, const Table& notes, nb::handle ticks_per_quarter,
                 nb::handle tracks, double tempo, int numerator, int denominator) {
    Score score = score_of_notes(notes, ticks_per_quarter);
    score.name = text_of(name);
    if (!tracks.is_none()) {
        if (nb::len(tracks) < score.tracks.size()) {
            throw UsageError(text_of(nb::str("a note is on track {}, but `tracks` has only {}")
                                         .format(score.tracks.size() - 1, nb::len(tracks))));
        }
        score.tracks.clear();
        for (const nb::handle track : tracks)
            score.add_track(text_of(track[0]), nb::cast<int>(track[1]), nb::cast<bool>(track[2]));
    }
    score.add_tempo(0, tempo);
    score.metres.push_back({0, numerator, denominator});
    score.normalise();
    return score;
}

nb::bytes midi_of(std::shared_ptr<Score> score) {
    Score checked = read_piece(SharedScore{"", std::move(score)});
    return to_bytes<char>(to_midi(checked.view()));
}

Score score_of_midi(nb::handle name, const nb::bytes& midi, bool measures_drums) {
    Score score = read_piece(MusicFile{"", ".mid", {midi.c_str(), midi.size()}});
    score.name = text_of(name);
    score.measures_drums = measures_drums;
    return score;
}

nb::list tracks_of(const Score& score) {
    return to_list(score.tracks, [](const Score::Part& track) {
        return nb::make_tuple(to_str(track.name), track.program, track.is_drums);
    });
}

nb::list tempos_of(const Score& score) {
    return to_list(score.tempos, [](const Tempo& tempo) {
        return nb::make_tuple(tempo.tick, 60 / tempo.seconds_per_quarter);
    });
}

nb::list metres_of(const Score& score) {
    return to_list(score.metres, [](const Metre& metre) {
        return nb::make_tuple(metre.tick, metre.numerator, metre.denominator);
    });
}

/// A normalised score has its drums last, and they are measured only if they were selected.
std::size_t count_measured_notes(const Score& score) {
    const auto is_measured = [&](const Note& note) {
        return score.measures_drums || !score.tracks[note.track].is_drums;
    };
    return std::ranges::partition_point(score.notes, is_measured) - score.notes.begin();
}

} // namespace

Item item_of(nb::handle item) {
    if (nb::len(item) == 2)
        return SharedScore{text_of(item[0]), nb::cast<std::shared_ptr<Score>>(item[1])};
    const auto bytes = nb::cast<nb::bytes>(item[2]);
    return MusicFile{text_of(item[0]), text_of(item[1]), {bytes.c_str(), bytes.size()}};
}

Pieces set_of(nb::handle set) {
    if (nb::isinstance<Pieces>(set)) return nb::cast<const Pieces&>(set);
    const nb::object source = set[1];
    if (!nb::isinstance<nb::list>(source))
        return {std::filesystem::path(text_of(source)), text_of(set[0])};
    return {vector_of<Item>(source, item_of), text_of(set[0])};
}

void bind_pieces(nb::module_& module) {
    const nb::class_<Pieces> kept(module, "Pieces");
    nb::class_<Score>(module, "Score")
        .def_static("of_notes", make_score, nb::arg(), nb::arg(), nb::arg().none(),
                    nb::arg().none(), nb::arg(), nb::arg(), nb::arg())
        .def_static("of_midi", score_of_midi)
        .def("to_midi", midi_of)
        .def_prop_ro("name", [](const Score& score) { return to_str(score.name); })
        .def_ro("ticks_per_quarter", &Score::ticks_per_quarter)
        .def_ro("measures_drums", &Score::measures_drums)
        .def_prop_ro("notes", [](const Score& score) { return to_bytes<Note>(score.notes); })
        .def_prop_ro("measured_notes", count_measured_notes)
        .def_prop_ro("tracks", tracks_of)
        .def_prop_ro("tempos", tempos_of)
        .def_prop_ro("metres", metres_of);
}

} // namespace rostrum::python
