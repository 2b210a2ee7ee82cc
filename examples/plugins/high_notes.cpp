// A metric that says where a piece goes wrong: rostrum judge real/ mine/ --metrics judge,high_notes
#include <rostrum/metric.hpp>

struct HighNotes {
    static constexpr rostrum::About about{.name = "high_notes",
                                          .summary = "Semitones from middle C up to the top note.",
                                          .aspects = "sound",
                                          .too_high = "The music is too high to sing."};

    double operator()(const rostrum::Piece& piece) const {
        int top = 60;
        for (const rostrum::Note& note : piece.notes()) top = std::max<int>(top, note.pitch);
        return top - 60;
    }

    void find(const rostrum::Piece& piece, rostrum::Findings& findings) const {
        for (const rostrum::Note& note : piece.notes()) {
            if (note.pitch > 84) findings.add(note, about.too_high);
        }
    }
};

ROSTRUM_PLUGINS(HighNotes)
