#include "disguise.hpp"

#include <algorithm>
#include <bit>
#include <optional>

#include "alignment.hpp"

namespace rostrum::copying {
namespace {

/// A training piece that the candidate may have copied.
struct Suspect {
    float votes;
    std::span<Anchor> anchors;
};

/// Groups the anchors by source, and gives the sources that have enough, the likeliest first.
std::vector<Suspect> suspects_of(std::vector<Anchor>& anchors) {
    // Most sources have one light anchor, and a rough count spares sorting those.
    std::vector<float> rough(std::bit_ceil(2 * anchors.size() + 1));
    const auto rough_votes = [&](const Anchor& anchor) -> float& {
        return rough[anchor.source & (rough.size() - 1)];
    };
    for (const Anchor& anchor : anchors) rough_votes(anchor) += anchor.weight;
    std::erase_if(anchors, [&](const Anchor& anchor) { return rough_votes(anchor) < 1; });
    std::ranges::stable_sort(anchors, {}, &Anchor::source);
    std::vector<Suspect> suspects;
    for (auto first = anchors.begin(), last = first; first != anchors.end(); first = last) {
        float votes = 0;
        while (last != anchors.end() && last->source == first->source) votes += last++->weight;
        if (votes >= 1) suspects.push_back({votes, {first, last}});
    }
    std::ranges::stable_sort(suspects, std::greater{}, &Suspect::votes);
    return suspects;
}

/// The index lists a repeated seed once, but a copy may follow any of its repeats.
std::vector<Points> repeats_of(Points seed, Points line) {
    constexpr std::size_t most_repeats = 8;
    constexpr std::size_t farthest = 4096;
    const auto same_pitch = [](const Point& a, const Point& b) { return a.pitch == b.pitch; };
    Points rest = line.subspan(static_cast<std::size_t>(seed.data() - line.data()) + seed.size());
    rest = rest.first(std::min(rest.size(), farthest));
    std::vector<Points> repeats;
    while (repeats.size() < most_repeats) {
        const Points repeat = std::ranges::search(rest, seed, same_pitch);
        if (repeat.empty()) break;
        repeats.push_back(repeat);
        rest = {repeat.end(), rest.end()};
    }
    return repeats;
}

Points during(Points line, Points notes) {
    return between(line, notes.front().time, notes.back().time);
}

/// Tries anchors until a number of them, in proportion to the notes, has failed.
class Tries {
public:
    Tries(const Piece& piece, const Outline& outline, std::size_t min_notes)
        : piece_(piece), outline_(outline), min_notes_(min_notes),
          failures_left_(8 + outline.notes().size() / 64),
          notes_left_(32 * outline.notes().size()) {}

    bool are_spent() const { return failures_left_ == 0 || notes_left_ == 0; }

    void try_source(const Source& source, std::span<const Anchor> anchors) {
        const std::size_t patience = 3 + outline_.notes().size() / 256;
        std::size_t failures = 0;
        std::optional<std::uint32_t> last_lag;
        for (const Anchor& anchor : anchors) {
            if (failures == patience || are_spent()) return;
            // Neighbouring seeds of one passage would all lead to the same alignment.
            const std::uint32_t lag = anchor.offset - anchor.source_offset;
            if (last_lag == lag || is_covered(anchor)) continue;
            last_lag = lag;
            if (const auto copy = copy_around(anchor, source)) {
                copies_.push_back(*copy);
                cover(copy->notes);
                failures = 0;
            } else {
                ++failures;
                --failures_left_;
            }
        }
    }

    std::vector<DisguisedCopy> take() { return std::move(copies_); }

private:
    void cover(Points notes) {
        is_covered_.resize(outline_.notes().size());
        std::fill_n(is_covered_.begin() + (notes.data() - outline_.notes().data()), notes.size(),
                    true);
    }

    bool is_covered(const Anchor& anchor) const {
        if (is_covered_.empty()) return false;
        const std::int32_t time = outline_.point(anchor.offset + seed_notes / 2).time;
        return is_covered_[between(outline_.notes(), time, time).data() - outline_.notes().data()];
    }

    std::optional<DisguisedCopy> copy_around(const Anchor& anchor, const Source& source) {
        const Line& source_line = source.outline.line_at(anchor.source_offset);
        if (source_line.kind != Line::Kind::tune) return {};
        const Points source_points = source.outline.points(source_line);
        const Points seed(&outline_.point(anchor.offset), seed_notes);
        const Points source_seed(&source.outline.point(anchor.source_offset),
                                 seed_notes + (anchor.has_gap ? 1 : 0));
        Alignment best = aligned(seed, source, source_seed);
        if (best.notes.size() < 2 * seed_notes) return {};
        for (const Points repeat : repeats_of(source_seed, source_points)) {
            if (share_of_piece(best) >= 0.9 || are_spent()) break;
            const Alignment other = aligned(seed, source, repeat);
            if (other.notes.size() > best.notes.size()) best = other;
        }
        const Line& line = outline_.line_at(anchor.offset);
        const Passage passage{.line = &line,
                              .notes = during(outline_.points(line), best.notes),
                              .source = &source,
                              .source_notes = during(source_points, best.source_notes),
                              .semitones = best.semitones};
        if (!is_copy(best, passage)) return {};
        return DisguisedCopy{passage, best.notes};
    }

    Alignment aligned(Points seed, const Source& source, Points source_seed) {
        // Swing moves a note by a share of the beat, and loose playing by a time.
        constexpr double swing_quarters = 0.125;
        constexpr double loose_seconds = 0.07;
        constexpr double most_quarters = 0.45;
        const Tempo& tempo = in_force(piece_.tempos(), outline_.tick_of(seed.front().time));
        const double quarters =
            std::min(swing_quarters + loose_seconds / tempo.seconds_per_quarter, most_quarters);
        const Alignment alignment =
            align(outline_.notes(), seed, source.outline.notes(), source_seed,
                  static_cast<float>(quarters) * outline_.quarter());
        notes_left_ -= std::min(notes_left_, alignment.notes.size() + seed_notes);
        return alignment;
    }

    double share_of_piece(const Alignment& alignment) const {
        return static_cast<double>(alignment.notes.size()) /
               static_cast<double>(outline_.notes().size());
    }

    // Loose matches come easily within a style, so one must be long or be most of the piece.
    bool is_copy(const Alignment& alignment, const Passage& passage) const {
        constexpr float least_found = 0.85F;
        constexpr float least_kept = 0.7F;
        const std::size_t needed =
            share_of_piece(alignment) >= 0.75 ? 3 * min_notes_ / 2 : 8 * min_notes_;
        return std::min(passage.notes.size(), passage.source_notes.size()) >= needed &&
               alignment.found_share >= least_found && alignment.kept_share >= least_kept &&
               has_tune(passage);
    }

    const Piece& piece_;
    const Outline& outline_;
    std::size_t min_notes_;
    std::size_t failures_left_;
    std::size_t notes_left_;
    std::vector<DisguisedCopy> copies_;
    /// It has an entry for each note once a copy is found.
    std::vector<bool> is_covered_;
};

} // namespace

std::vector<DisguisedCopy> find_disguised(const Piece& piece, const Outline& outline,
                                          const Index& index, std::vector<Anchor> anchors,
                                          std::size_t min_notes) {
    Tries tries(piece, outline, min_notes);
    for (const Suspect& suspect : suspects_of(anchors)) {
        if (tries.are_spent()) break;
        std::ranges::stable_sort(suspect.anchors, std::greater{}, &Anchor::weight);
        tries.try_source(index.source(suspect.anchors.front().source), suspect.anchors);
    }
    return tries.take();
}

} // namespace rostrum::copying
