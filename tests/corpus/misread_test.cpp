#include "contents.hpp"
#include "corpus/transforms.hpp"
#include "support/places.hpp"

#include <gtest/gtest.h>
#include <support/files.hpp>
#include <support/json_text.hpp>

namespace rostrum::test {
namespace {

/// The figures that a case can state, for the pitched notes of the first piece. Several pieces each
/// have a count.
Value figures_of(std::vector<Score> scores) {
    const Piece piece = scores.at(0).view();
    std::vector<Note> notes(piece.notes().begin(), piece.notes().end());
    std::ranges::stable_sort(notes, {}, [](const Note& n) { return std::pair(n.start, n.pitch); });
    Value figures = Value::object({{"pieces", scores.size()}, {"note_count", notes.size()}});
    if (scores.size() > 1) {
        figures["note_count"] = Value();
        for (const Score& score : scores) figures["note_count"].push_back(score.notes.size());
    }
    for (const Note& note : notes) {
        figures["pitches"].push_back(int{note.pitch});
        figures["lengths_in_quarters"].push_back(static_cast<double>(note.end - note.start) /
                                                 static_cast<double>(piece.ticks_per_quarter()));
    }
    return figures;
}

void expect_figure(const Value& found, const Value& right) {
    if (right.is_number()) {
        EXPECT_NEAR(found.number(), right.number(), 1e-3);
        return;
    }
    ASSERT_EQ(found.size(), right.size());
    for (std::size_t index = 0; index < right.size(); ++index)
        expect_figure(found.items()[index], right.items()[index]);
}

TEST(Misread, FilesThatWereMisreadGiveTheRightPiecesAndNotes) {
    SKIP_WITHOUT_SHARED();
    const Value cases = parse_json(read_file(shared("data/misread/cases.json")));
    for (const Value& one : cases.items()) {
        SCOPED_TRACE(one["file"].text());
        const Value& right = one["expected"];
        const auto file = corpus::Corpus::open(shared("data/misread/" + one["file"].text()));
        Value found;
        EXPECT_NO_THROW(found = figures_of(scores_of(corpus::select(
                            file, one["tracks"].is_text() ? one["tracks"].text() : "all"))));
        for (const std::string& key : right.keys()) {
            SCOPED_TRACE(key);
            if (found.contains(key)) expect_figure(found[key], right[key]);
        }
    }
}

} // namespace
} // namespace rostrum::test
