#include "python/notes.hpp"

#include <cmath>

namespace rostrum::python {
namespace {

struct NoteField {
    const char* name;
    double least;
    double most;
    double usual;
    const char* wanted;
};

constexpr std::size_t time_fields = 2;
constexpr std::array note_fields{NoteField{"start", 0, 0x1p53, 0, "a time from 0 on"},
                                 NoteField{"end", 0, 0x1p53, 0, "a time from 0 on"},
                                 NoteField{"pitch", 0, 127, 0, "a whole number from 0 to 127"},
                                 NoteField{"velocity", 1, 127, 100, "a whole number from 1 to 127"},
                                 NoteField{"track", 0, 65534, 0, "a whole number from 0 to 65534"}};

[[noreturn]] void refuse_note(std::size_t row, const NoteField& field, double value) {
    throw UsageError(text_of(nb::str("note {} has the {} {:g}, which is not {}")
                                 .format(row, field.name, value, field.wanted)));
}

} // namespace

Score score_of_notes(const Table& notes, nb::handle ticks_per_quarter) {
    const std::size_t columns = notes.shape(1);
    Score score;
    const double scale =
        ticks_per_quarter.is_none() ? static_cast<double>(score.ticks_per_quarter) : 1;
    if (!ticks_per_quarter.is_none()) score.ticks_per_quarter = nb::cast<Tick>(ticks_per_quarter);
    score.notes.reserve(notes.shape(0));
    for (std::size_t row = 0; row < notes.shape(0); ++row) {
        std::array<Tick, note_fields.size()> whole{};
#pragma GCC unroll 5
        for (std::size_t i = 0; i < whole.size(); ++i) {
            const NoteField& field = note_fields[i];
            const double given = i < columns ? notes.data()[(row * columns) + i] : field.usual;
            const double value = i < time_fields ? (given * scale) + 0.5 : given;
            if (std::isnan(value) || value < field.least || value > field.most)
                refuse_note(row, field, given);
            whole[i] = static_cast<Tick>(value);
            if (i >= time_fields && static_cast<double>(whole[i]) != value)
                refuse_note(row, field, given);
        }
        const auto [start, end, pitch, velocity, track] = whole;
        if (end < start) {
            throw UsageError("note " + std::to_string(row) +
                             " ends before it starts; its second column is its end");
        }
        if (std::cmp_greater_equal(track, score.tracks.size())) score.tracks.resize(track + 1);
        score.notes.push_back({start, end, static_cast<std::uint8_t>(pitch),
                               static_cast<std::uint8_t>(velocity),
                               static_cast<std::uint32_t>(track)});
    }
    return score;
}

} // namespace rostrum::python
