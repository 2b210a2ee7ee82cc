#include "corpus/pass.hpp"

#include "corpus/fault_markers.hpp"
#include "corpus/scores.hpp"
#include "runtime/cancel.hpp"
#include "runtime/log.hpp"
#include "runtime/parallel.hpp"

#include <support/digest.hpp>
#include <support/files.hpp>

#include <fmt/format.h>

namespace rostrum::corpus {

/// Entries that travel through the pipeline together.
struct Pass::Batch {
    std::vector<Entry> entries;
    std::vector<Commit> commits;
    Tally tally;
    std::vector<Skipped> all_skipped;
    std::size_t readable = 0;
    std::string digests;
    /// The step that threw `Unusable` is the last one entered and not left.
    std::size_t depth = 0;
};

Pass::Pass(const Corpus& corpus, Work work, NameFilter wanted)
    : source_(*corpus.source_), steps_(corpus.steps_), work_(std::move(work)),
      wanted_(std::move(wanted)), takes_digest_(!wanted_ && (!work_ || source_.can_change())),
      may_be_unreadable_(corpus.may_be_unreadable_), cursor_(source_.begin(wanted_)) {}

Tally Pass::run() {
    const std::size_t threads = runtime::thread_count();
    const std::size_t files = source_.file_count();
    const std::size_t batch_size =
        files == 1 ? 8 : std::clamp<std::size_t>(files / threads / 32, 1, 32);
    std::vector<Batch> batches(4 * threads);
    runtime::run(
        {batches.size(),
         [&](std::size_t slot) { return !(batches[slot] = gather(batch_size)).entries.empty(); },
         [&](std::size_t slot) { process(batches[slot]); },
         [&](std::size_t slot) { commit(batches[slot]); }});
    if (takes_digest_) source_.confirm(digest(digests_));
    if (work_ && !wanted_) conclude();
    return std::move(tally_);
}

Pass::Batch Pass::gather(std::size_t count) {
    constexpr std::size_t most_bytes = std::size_t{1} << 20U;
    Batch batch;
    for (std::size_t bytes = 0; batch.entries.size() < count && bytes < most_bytes;) {
        if (ready_.empty()) {
            runtime::throw_if_cancelled();
            if (!cursor_(ready_)) break;
            continue;
        }
        if (!wanted_ || wanted_(ready_.front().name)) {
            bytes += ready_.front().bytes.size();
            batch.entries.push_back(std::move(ready_.front()));
        }
        ready_.pop_front();
    }
    return batch;
}

void Pass::process(Batch& batch) {
    std::unique_ptr<Workspace> space = borrow_workspace();
    for (const Entry& entry : batch.entries) {
        runtime::throw_if_cancelled();
        if (load(entry, *space, batch)) use(entry, *space, batch);
    }
    const std::scoped_lock lock(spare_mutex_);
    spare_.push_back(std::move(space));
}

std::unique_ptr<Pass::Workspace> Pass::borrow_workspace() {
    const std::scoped_lock lock(spare_mutex_);
    if (spare_.empty()) return std::make_unique<Workspace>();
    std::unique_ptr<Workspace> space = std::move(spare_.back());
    spare_.pop_back();
    return space;
}

bool Pass::load(const Entry& entry, Workspace& space, Batch& batch) const {
    try {
        if (!entry.failure.empty()) throw Error(entry.failure);
        space.faults = {};
        if (entry.score != nullptr) {
            check_score(*entry.score);
            space.score = *entry.score;
            space.score.name = entry.name;
            if (work_) return true;
            space.score.normalise();
            batch.digests += entry.name + '\0' + digest_of_score(space.score);
            return false;
        }
        if (!entry.file.empty()) read_file(entry.file, space.bytes, formats::max_file_bytes);
        const std::string& bytes = entry.file.empty() ? entry.bytes : space.bytes;
        if (takes_digest_) batch.digests += entry.name + '\0' + digest(bytes);
        if (!work_ || (entry.name.ends_with(".xml") && formats::is_foreign_xml(bytes)))
            return false;
        space.faults = formats::decode(bytes, entry.format, space.score);
        space.score.name = entry.name;
        return true;
    } catch (const Error& error) {
        skip({entry.name, error.what()},
             entry.is_unsupported ? &Tally::unsupported : &Tally::unreadable, 0, batch);
        return false;
    }
}

void Pass::use(const Entry& entry, Workspace& space, Batch& batch) const {
    Tally& tally = batch.tally;
    const std::size_t before = tally.pieces;
    ++batch.readable;
    space.faults.add(unmark_faults(space.score));
    space.notes = 0;
    batch.depth = 0;
    try {
        flow(0, space.score, space, batch);
    } catch (const Unusable& error) {
        return skip({entry.name, error.what()}, &Tally::unusable, batch.depth, batch);
    }
    if (tally.pieces == before) return;
    ++tally.offered;
    if (space.notes < Tally::fewest_notes) {
        ++(space.notes == 0 ? tally.empty : tally.too_short);
    } else if (space.faults.empty()) {
        ++tally.valid;
    } else {
        ++tally.malformed;
        ++tally.faults[std::string(space.faults.names().front())];
    }
}

void Pass::flow(std::size_t step, Score& score, Workspace& space, Batch& batch) const {
    if (step < steps_.size()) {
        batch.depth = step + 1;
        steps_[step].stage(score, [&](Score& next) { flow(step + 1, next, space, batch); });
        batch.depth = step;
        return;
    }
    ++batch.tally.pieces;
    if (Commit commit = work_(score, space.faults)) batch.commits.push_back(std::move(commit));
    space.notes += score.notes.size();
}

void Pass::skip(Skipped skipped, std::size_t Tally::* cause, std::size_t next_step,
                Batch& batch) const {
    batch.all_skipped.push_back(skipped);
    for (const Corpus::Step& step : steps_.subspan(next_step)) {
        if (step.keeps_skipped && !step.keeps_skipped(skipped.name)) return;
    }
    ++(batch.tally.*cause);
    if (cause != &Tally::unsupported) ++batch.tally.offered;
    batch.tally.skipped_at.push_back(batch.tally.pieces);
    batch.tally.skipped.push_back(std::move(skipped));
}

void Pass::commit(Batch& batch) {
    for (const Commit& each : batch.commits) each();
    tally_.append(std::move(batch.tally));
    std::ranges::move(batch.all_skipped, std::back_inserter(all_skipped_));
    readable_ += batch.readable;
    // The digests are folded in fixed blocks, so that the size of a batch does not show.
    constexpr std::size_t block = 1U << 16U;
    digests_ += batch.digests;
    while (digests_.size() >= block) digests_.replace(0, block, digest({digests_.data(), block}));
}

void Pass::conclude() const {
    constexpr std::size_t most_named = 10;
    const std::span<const Skipped> skipped = all_skipped_;
    if (readable_ == 0 && !may_be_unreadable_) {
        throw Error(fmt::format(
            "nothing readable in {}{}", source_.name(),
            skipped.empty() ? "" : fmt::format(" ({}: {})", skipped[0].name, skipped[0].reason)));
    }
    if (skipped.empty() || !source_.claim_warnings()) return;
    for (const Skipped& one : skipped.first(std::min(skipped.size(), most_named)))
        log::warn(fmt::format("skipped {}: {}", one.name, one.reason));
    if (skipped.size() > most_named)
        log::warn(fmt::format("skipped {} pieces in all", skipped.size()));
}

} // namespace rostrum::corpus
