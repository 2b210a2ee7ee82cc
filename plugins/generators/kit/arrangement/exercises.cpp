#include "kit/arrangement/exercises.hpp"

#include "kit/arrangement/reader.hpp"

#include <algorithm>

namespace rostrum::generators::arrangement {
namespace {

/// About the tokens that a cell takes. Chords count double, since all else rests on them.
std::size_t weight_of(const Cell& cell) {
    const std::size_t tokens =
        cell.form.likeness == Likeness::exact ? 2 : 1 + (3 * cell.hits.size());
    return !cell.rests && cell.hits.front().pitch >= first_chord ? 2 * tokens : tokens;
}

/// Training asks for a whole song, for the accompaniment of its melody, or for any of its tracks
/// given any others.
void draw_task(Commission& commission, Random& random) {
    std::span tracks = std::span(commission.order).subspan(1);
    const double task = random.uniform();
    if (task >= 0.7) {
        random.shuffle(tracks);
        commission.given = random.below(tracks.size());
        std::rotate(commission.order.begin(), commission.order.begin() + 1,
                    commission.order.begin() + 1 + commission.given);
    } else if (task >= 0.4 && tracks.size() > 1) {
        give_melody(commission);
    }
}

/// Moves the commission's start to a random cell, a little before one that is drawn by its tokens.
void start_anywhere(Commission& commission, Random& random, std::size_t length) {
    std::size_t total = 0;
    for (const std::size_t index : std::span(commission.order).subspan(commission.given)) {
        for (const Cell& cell : commission.song.parts[index].cells) total += weight_of(cell);
    }
    std::size_t passed = random.below(total);
    for (passed -= std::min(passed, length / 2);; ++commission.given) {
        const std::vector<Cell>& cells =
            commission.song.parts[commission.order[commission.given]].cells;
        for (commission.first_bar = 0; commission.first_bar < std::ssize(cells);
             ++commission.first_bar) {
            if (passed < weight_of(cells[commission.first_bar])) return;
            passed -= weight_of(cells[commission.first_bar]);
        }
    }
}

} // namespace

void give_melody(Commission& commission) {
    std::ranges::stable_partition(commission.order, [&](std::size_t index) {
        return commission.song.parts[index].role.is_melody;
    });
    commission.given = 1;
}

Commission draw_exercise(Commission whole, Random& random, std::size_t length) {
    Song& song = whole.song;
    if (whole.given == 0) draw_task(whole, random);
    // Given tracks alone may suggest another key than the whole does.
    if (whole.given > 0) {
        const auto [shift, is_minor] =
            key_of_parts(song, std::span(whole.order).first(whole.given));
        song.transpose(shift);
        song.is_minor = is_minor;
    }
    if (random.below(10) == 0) {
        // A song has only one ending, which would otherwise be too rare to learn.
        whole.given += random.below(2) * random.below(whole.order.size() - whole.given);
        whole.spans.front().from = song.barlines[song.bars() - 1];
    } else {
        start_anywhere(whole, random, length);
    }
    // Any bar may turn out to be where kept music resumes.
    for (int bar = 0; bar < song.bars(); ++bar) {
        if (random.below(12) == 0) whole.resumes.push_back(bar);
    }
    return whole;
}

} // namespace rostrum::generators::arrangement
