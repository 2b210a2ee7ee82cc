#include "passages.hpp"

#include <algorithm>
#include <cmath>

#include "variety.hpp"

namespace rostrum::copying {
namespace {

/// Two gaps are the same within this share plus so many quarters, which allows for rounding to
/// another resolution but tells a dotted note from a triplet.
constexpr float gap_tolerance = 0.1F;
constexpr float gap_slack = 1.0F / 32;
constexpr std::size_t long_seed_notes = seed_notes + context_notes;

/// The passage around a seed, or one without notes if the seed itself differs.
Passage follow(const Outline& outline, const Line& line, std::uint32_t offset, const Source& source,
               std::uint32_t source_offset) {
    const Line& source_line = source.outline.line_at(source_offset);
    const Points ours = outline.points(line);
    const Points theirs = source.outline.points(source_line);
    const std::size_t first = offset - line.first;
    const std::size_t source_first = source_offset - source_line.first;
    const int semitones = ours[first].pitch - theirs[source_first].pitch;
    if (line.kind != source_line.kind || (line.kind == Line::Kind::drums && semitones != 0))
        return {};
    const float stretch = duration_of(ours.subspan(first, seed_notes)) /
                          duration_of(theirs.subspan(source_first, seed_notes));
    const float slack = gap_slack * outline.quarter();
    const auto same = [&](std::size_t i, std::size_t source_i) {
        const float gap = gap_at(ours, i);
        return step_at(ours, i) == step_at(theirs, source_i) &&
               std::abs(gap - gap_at(theirs, source_i) * stretch) <= gap_tolerance * gap + slack;
    };
    const std::size_t room = std::min(ours.size() - first, theirs.size() - source_first);
    std::size_t ahead = 0;
    while (ahead + 1 < room && same(first + ahead, source_first + ahead)) ++ahead;
    if (ahead + 1 < seed_notes) return {};
    std::size_t back = 0;
    while (back < std::min(first, source_first) && same(first - back - 1, source_first - back - 1))
        ++back;
    return {.line = &line,
            .notes = ours.subspan(first - back, back + ahead + 1),
            .source = &source,
            .source_notes = theirs.subspan(source_first - back, back + ahead + 1),
            .semitones = semitones};
}

/// Whether a passage is all of its line in both pieces.
bool is_whole_line(const Passage& passage) {
    const Outline& source = passage.source->outline;
    const auto is_source_line = [&](const Line& line) {
        return source.points(line).data() == passage.source_notes.data() &&
               line.size == passage.notes.size();
    };
    return passage.notes.size() == passage.line->size &&
           std::ranges::any_of(source.lines(), is_source_line);
}

// Beats and progressions are common property. They count if they are long and varied, or if a
// whole track is the same and is more than a loop of a bar or two.
bool is_more_than_stock(const Passage& passage) {
    constexpr std::size_t patterns_of_loop = 8;
    constexpr std::size_t many_patterns = 32;
    if (passage.line->kind == Line::Kind::tune) return has_tune(passage);
    const std::size_t patterns = count_patterns(passage.notes);
    return patterns >= many_patterns || (patterns > patterns_of_loop && is_whole_line(passage));
}

class Search {
public:
    Search(const Outline& outline, const Index& index, std::size_t min_notes)
        : outline_(outline), index_(index), min_notes_(min_notes) {}

    void add(const Line& line) {
        seeds_.clear();
        const Points points = outline_.points(line);
        for_each_seed(points, line.kind, line.first, [&](Seed seed) { seeds_.push_back(seed); });
        std::size_t batch_first = 0;
        std::size_t batch_end = 0;
        for (std::size_t i = 0; i < seeds_.size(); ++i) {
            if (i >= batch_end) {
                // The first seed of a line, or the first after a passage, may make the rest
                // needless.
                const std::size_t count = i > 0 && i == batch_end ? hits_.size() : 4;
                batch_first = i;
                batch_end = std::min(i + count, seeds_.size());
                look_up(std::span(seeds_).subspan(i, batch_end - i));
            }
            const Passage passage = follow_hits(line, seeds_[i], hits_[i - batch_first]);
            if (passage.notes.empty()) continue;
            const auto end = static_cast<std::size_t>(passage.notes.end() - points.begin());
            if (!open_.empty() && passage.notes.end() <= open_.back().notes.end() &&
                passage.notes.begin() >= open_.back().notes.begin())
                continue;
            while (!open_.empty() && open_.back().notes.begin() >= passage.notes.begin() &&
                   open_.back().notes.end() <= passage.notes.end())
                open_.pop_back();
            open_.push_back(passage);
            if (wants_short_ && passage.notes.size() >= long_seed_notes &&
                min_notes_ >= long_seed_notes && is_more_than_stock(passage))
                wants_short_ = false;
            if (end == points.size()) break;
            // Any passage that goes further than this has a seed, or a context, that does.
            i = std::max(i + long_seed_notes, end) - long_seed_notes;
        }
        for (const Passage& passage : open_) {
            if (is_more_than_stock(passage)) shared_.passages.push_back(passage);
        }
        open_.clear();
    }

    Shared take() { return std::move(shared_); }

private:
    bool is_worth_following(const Hit& hit) const {
        return hit.has_same_rhythm && !hit.has_gap &&
               (wants_short_ || hit.context == context_notes);
    }

    void look_up(std::span<const Seed> seeds) {
        index_.find(seeds, hits_);
        const auto for_each_followed = [&](auto visit) {
            for (const Index::Hits& hits : std::span(hits_).first(seeds.size())) {
                for (const Hit& hit : hits.all()) {
                    if (is_worth_following(hit)) visit(index_.source(hit.source).outline, hit);
                }
            }
        };
        for_each_followed([](const Outline& source, const Hit&) { __builtin_prefetch(&source); });
        for_each_followed(
            [](const Outline& source, const Hit& hit) { source.prefetch(hit.offset); });
    }

    /// Notes the seed's anchors, and returns the longest passage around it.
    Passage follow_hits(const Line& line, Seed seed, const Index::Hits& hits) {
        Passage longest;
        for (const Hit& hit : hits.all()) {
            std::size_t notes = seed_notes + hit.context;
            if (is_worth_following(hit) && !is_known(seed, hit)) {
                const Passage passage =
                    follow(outline_, line, seed.offset, index_.source(hit.source), hit.offset);
                if (passage.notes.size() > longest.notes.size()) longest = passage;
                notes = std::max(notes, passage.notes.size());
            }
            if (line.kind != Line::Kind::tune || hits.is_common) continue;
            const auto surplus = static_cast<float>(notes - seed_notes);
            shared_.anchors.push_back({seed.offset, hit.source, hit.offset, hit.has_gap,
                                       (1 + surplus) / static_cast<float>(hits.count)});
        }
        return longest;
    }

    /// Whether a hit lies in the last passage, so that following it would only find that again.
    bool is_known(Seed seed, const Hit& hit) const {
        if (open_.empty() || open_.back().source != &index_.source(hit.source)) return false;
        const Passage& last = open_.back();
        const Point* ours = &outline_.point(seed.offset);
        const Point* theirs = &last.source->outline.point(hit.offset);
        return ours - last.notes.data() == theirs - last.source_notes.data() &&
               ours + seed_notes <= last.notes.data() + last.notes.size();
    }

    const Outline& outline_;
    const Index& index_;
    std::size_t min_notes_;
    /// Whether a passage shorter than a seed with its context could still matter.
    bool wants_short_ = true;
    std::vector<Seed> seeds_;
    std::array<Index::Hits, Index::most_seeds_at_once> hits_;
    /// The passages of the line at hand, which a longer one may yet replace.
    std::vector<Passage> open_;
    Shared shared_;
};

} // namespace

bool has_tune(const Passage& passage) {
    return is_distinctive(passage.notes) && is_distinctive(passage.source_notes);
}

Shared find_shared(const Outline& outline, const Index& index, std::size_t min_notes) {
    Search search(outline, index, min_notes);
    for (const Line& line : outline.lines()) search.add(line);
    return search.take();
}

} // namespace rostrum::copying
