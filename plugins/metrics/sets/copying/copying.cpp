#include <algorithm>
#include <functional>
#include <numeric>

#include <fmt/format.h>
#include <rostrum/score.hpp>
#include <rostrum/set_metric.hpp>

#include "finding.hpp"

namespace rostrum::copying {
namespace {

using Findings = std::vector<Finding>;

/// A reference piece with so much of it in the training set is a duplicate.
constexpr double duplicate_share = 0.9;

/// Calls `visit(std::span<Score>, index of the first)`, so that pieces can be worked side by side.
template <class Visit> void for_each_batch(const Corpus& corpus, Visit visit) {
    constexpr std::size_t notes_per_batch = 100'000;
    std::vector<Score> batch;
    std::size_t waiting = 0;
    std::size_t waiting_notes = 0;
    std::size_t done = 0;
    const auto flush = [&] {
        visit(std::span(batch).first(waiting), done);
        done += std::exchange(waiting, 0);
        waiting_notes = 0;
    };
    corpus.for_each([&](const Piece& piece) {
        batch.resize(std::max(batch.size(), waiting + 1));
        batch[waiting++].assign(piece);
        waiting_notes += piece.all_notes().size() + 1;
        if (waiting_notes >= notes_per_batch) flush();
    });
    flush();
}

/// Calls `visit(const Index&)` for the training set, or for each part of one too large for memory.
template <class Visit> void for_each_part(const Host& host, const Corpus& train, Visit visit) {
    Index part;
    const auto flush = [&] {
        part.build(host);
        visit(part);
        part = {};
    };
    std::size_t index = 0;
    train.for_each([&](const Piece& piece) {
        if (part.is_full()) flush();
        part.add(Source(piece, index++));
    });
    flush();
}

/// Removes the primer and the tracks that the generator was given, and returns their outline.
std::optional<Outline> take_given(Score& score) {
    const auto is_given = [&](const Note& note) {
        return note.start < score.primer_end || score.tracks[note.track].is_given;
    };
    if (std::ranges::none_of(score.notes, is_given)) return {};
    Score given = score;
    std::erase_if(given.notes, std::not_fn(is_given));
    score.least_end = given.least_end = score.view().end();
    std::erase_if(score.notes, is_given);
    return Outline::of_source(given.view());
}

double share_of(std::size_t copied, std::size_t notes) {
    return notes > 0 ? static_cast<double>(copied) / static_cast<double>(notes) : 0;
}

bool is_duplicate(const Finding& finding) {
    return share_of(finding.copied_notes(), finding.notes()) >= duplicate_share;
}

double copied_share(const Findings& findings, bool with_duplicates = true) {
    std::size_t copied = 0;
    std::size_t notes = 0;
    for (const Finding& finding : findings) {
        if (!with_duplicates && is_duplicate(finding)) continue;
        copied += finding.copied_notes();
        notes += finding.notes();
    }
    return share_of(copied, notes);
}

Value pair_of(const std::array<std::int64_t, 2>& pair) {
    return Value::list({pair[0], pair[1]});
}

Value record_of(const Finding& finding, std::size_t index) {
    const Match* match = finding.longest();
    Value record =
        Value::object({{"name", finding.name()},
                       {"index", index},
                       {"notes", match != nullptr ? match->notes : 0},
                       {"source", match != nullptr ? Value(match->source) : Value()},
                       {"copied_share", share_of(finding.copied_notes(), finding.notes())}});
    if (match != nullptr) {
        record["source_index"] = match->source_index;
        record["bars"] = pair_of(match->place.bars);
        record["source_bars"] = pair_of(match->source_place.bars);
        record["ticks"] = pair_of(match->place.ticks);
        record["source_ticks"] = pair_of(match->source_place.ticks);
        record["semitones"] = match->semitones;
    }
    return record;
}

struct Copying {
    static constexpr About about{
        .name = "copying",
        .version = 2,
        .summary = "Passages that a candidate shares with the training set, in any key or tempo.",
        .details = "Compares the top notes of each track, and of all tracks together, by their "
                   "intervals and the ratios of their gaps. Long copies are also found when they "
                   "are swung, loosely timed, thinned or changed in a few notes. Repeated notes, "
                   "scales, short repeated figures, primers, given tracks and repeats of those do "
                   "not count, nor do drums and block chords unless they are selected. "
                   "`copied_share` is the share "
                   "of notes within long passages; `baseline_share` is the same for the reference. "
                   "A candidate is flagged if its share exceeds twice that of the reference, "
                   "duplicates aside, by `margin`.",
        .needs_training_set = true};

    int min_notes = 16;
    double margin = 0.05;
    int max_listed = 10'000;
    static constexpr std::tuple params{
        param(&Copying::min_notes, "min_notes",
              "Top notes from which a shared passage counts as copied")
            .range(seed_notes, 10'000),
        param(&Copying::margin, "margin",
              "Share of notes above twice the baseline at which a candidate is flagged")
            .range(0, 1),
        param(&Copying::max_listed, "max_listed",
              "Of a larger set, so many pieces with the longest matches are listed")
            .range(1, 10'000'000)};

    std::vector<Value> operator()(const SetJob& job) const {
        std::vector<Set> sets = job.candidates();
        sets.push_back(job.reference());
        std::vector<Findings> findings(sets.size());
        const std::optional<Corpus> train = job.train();
        if (!train) throw UsageError("the copy audit needs the training set");
        for_each_part(job.host(), *train, [&](const Index& part) {
            for (std::size_t set = 0; set < sets.size(); ++set)
                search(job.host(), sets[set].pieces(), part, findings[set]);
        });

        std::vector<Value> results;
        for (std::size_t set = 0; set + 1 < sets.size(); ++set)
            results.push_back(summary(findings[set], findings.back()));
        return results;
    }

    void search(const Host& host, const Corpus& corpus, const Index& part,
                Findings& findings) const {
        for_each_batch(corpus, [&](std::span<Score> batch, std::size_t first) {
            findings.resize(std::max(findings.size(), first + batch.size()));
            host.parallel_for(batch.size(), [&](std::size_t i) {
                const std::optional<Outline> given = take_given(batch[i]);
                findings[first + i].search(batch[i].view(), given, part,
                                           static_cast<std::size_t>(min_notes));
            });
        });
    }

    Value summary(const Findings& candidate, const Findings& reference) const {
        const double share = copied_share(candidate);
        // A reference that leaked into the training set must not excuse a copier.
        const double independent_share = copied_share(reference, false);
        const bool flagged = share > 2 * independent_share + margin;
        Value result = Value::object({{"copied_share", share},
                                      {"baseline_share", copied_share(reference)},
                                      {"flagged", flagged},
                                      {"min_notes", min_notes},
                                      {"pieces", Value::list()},
                                      {"duplicates", Value::list()}});
        if (flagged) {
            result["flag_reason"] =
                fmt::format("It is flagged for copying: {:.0f}% of its notes lie in passages of "
                            "the training set, against {:.0f}% in independent real music.",
                            100 * share, 100 * independent_share);
        }
        for (const std::size_t index : listed(candidate))
            result["pieces"].push_back(record_of(candidate[index], index));
        for (const std::size_t index : listed(reference)) {
            if (const Finding& finding = reference[index]; is_duplicate(finding)) {
                result["duplicates"].push_back(Value::object(
                    {{"name", finding.name()}, {"source", finding.longest()->source}}));
            }
        }
        return result;
    }

    std::vector<std::size_t> listed(const Findings& findings) const {
        std::vector<std::size_t> indices(findings.size());
        std::iota(indices.begin(), indices.end(), std::size_t{0});
        std::ranges::stable_sort(indices, std::greater{}, [&](std::size_t index) {
            const Match* match = findings[index].longest();
            return match != nullptr ? match->notes : 0;
        });
        indices.resize(std::min(indices.size(), static_cast<std::size_t>(max_listed)));
        std::ranges::sort(indices);
        return indices;
    }
};

} // namespace
} // namespace rostrum::copying

ROSTRUM_PLUGINS(rostrum::copying::Copying)
