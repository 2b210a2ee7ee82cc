#include "corpus/corpus.hpp"

#include "corpus/source.hpp"
#include "runtime/cancel.hpp"
#include "runtime/log.hpp"
#include "runtime/parallel.hpp"

#include <support/digest.hpp>
#include <support/files.hpp>

#include <fmt/format.h>

#include <set>

namespace rostrum::corpus {

using Work = std::function<Commit(Score&)>;

/// Documents that travel through the pipeline together.
struct Batch {
    std::vector<Document> documents;
    std::vector<Commit> commits;
    Tally tally;
    std::size_t readable = 0;
    std::string digests;
};

/// What a worker reuses from file to file.
struct Workspace {
    std::string bytes;
    Score score;
};

namespace {

/// Copies the piece, since the visit comes after its worker has moved on.
Commit deferred_visit(const Score& score, const registry::Visit& visit) {
    auto copy = std::make_shared<Score>(score);
    return [copy, piece = copy->view(), &visit] { visit(piece); };
}

} // namespace

/// Lists in order, reads and works in parallel, and commits in order, with few batches in flight.
class Corpus::Pass {
public:
    /// With no `work`, files are digested and not decoded.
    Pass(const Corpus& corpus, Work work, NameFilter wanted = {})
        : corpus_(corpus), work_(std::move(work)), is_whole_(!wanted),
          cursor_(*corpus.source_, std::move(wanted)) {}

    Tally run() {
        const std::size_t threads = runtime::thread_count();
        const std::size_t files = corpus_.source_->file_count();
        const std::size_t batch_size =
            files == 1 ? 8 : std::clamp<std::size_t>(files / threads / 32, 1, 32);
        std::vector<Batch> batches(4 * threads);
        runtime::run({batches.size(),
                      [&](std::size_t slot) {
                          return !(batches[slot] = gather(batch_size)).documents.empty();
                      },
                      [&](std::size_t slot) { process(batches[slot]); },
                      [&](std::size_t slot) { commit(batches[slot]); }});
        if (is_whole_) conclude();
        return std::move(tally_);
    }

private:
    Batch gather(std::size_t count) {
        constexpr std::size_t most_bytes = std::size_t{1} << 20U;
        runtime::throw_if_cancelled();
        Batch batch;
        for (std::size_t bytes = 0; batch.documents.size() < count && bytes < most_bytes;) {
            auto document = cursor_.next();
            if (!document) break;
            bytes += document->bytes.size();
            batch.documents.push_back(std::move(*document));
        }
        return batch;
    }

    void process(Batch& batch) {
        std::unique_ptr<Workspace> space = borrow_workspace();
        for (const Document& document : batch.documents) {
            if (!load(document, *space, batch)) continue;
            ++batch.readable;
            try {
                flow(0, space->score, batch);
            } catch (const Unusable& error) {
                batch.tally.skipped.push_back({document.name, error.what()});
            }
        }
        const std::scoped_lock lock(spare_mutex_);
        spare_.push_back(std::move(space));
    }

    std::unique_ptr<Workspace> borrow_workspace() {
        const std::scoped_lock lock(spare_mutex_);
        if (spare_.empty()) return std::make_unique<Workspace>();
        std::unique_ptr<Workspace> space = std::move(spare_.back());
        spare_.pop_back();
        return space;
    }

    bool load(const Document& document, Workspace& space, Batch& batch) const {
        try {
            if (!document.failure.empty()) throw Error(document.failure);
            if (!document.file.empty())
                read_file(document.file, space.bytes, formats::max_file_bytes);
            const std::string& bytes = document.file.empty() ? document.bytes : space.bytes;
            batch.digests += document.name + '\0' + rostrum::digest(bytes);
            if (!work_ || (document.name.ends_with(".xml") && formats::is_foreign_xml(bytes)))
                return false;
            formats::decode(bytes, document.format, space.score);
            space.score.name = document.name;
            return true;
        } catch (const Error& error) {
            batch.tally.skipped.push_back({document.name, error.what()});
            return false;
        }
    }

    void flow(std::size_t stage, Score& score, Batch& batch) const {
        if (stage < corpus_.stages_.size()) {
            return corpus_.stages_[stage](score,
                                          [&](Score& next) { flow(stage + 1, next, batch); });
        }
        ++batch.tally.pieces;
        if (Commit commit = work_(score)) batch.commits.push_back(std::move(commit));
    }

    void commit(Batch& batch) {
        for (const Commit& each : batch.commits) each();
        tally_.pieces += batch.tally.pieces;
        std::ranges::move(batch.tally.skipped, std::back_inserter(tally_.skipped));
        readable_ += batch.readable;
        // Folded in fixed blocks, so that the size of a batch does not show.
        constexpr std::size_t block = 1U << 16U;
        digests_ += batch.digests;
        while (digests_.size() >= block)
            digests_.replace(0, block, rostrum::digest({digests_.data(), block}));
    }

    void conclude() const {
        constexpr std::size_t most_named = 10;
        const Source& source = *corpus_.source_;
        const auto& skipped = tally_.skipped;
        source.confirm(rostrum::digest(digests_));
        if (!work_) return;
        if (readable_ == 0) {
            throw Error(fmt::format(
                "nothing readable in {}{}", source.path().string(),
                skipped.empty() ? ""
                                : fmt::format(" ({}: {})", skipped[0].name, skipped[0].reason)));
        }
        if (skipped.empty() || !source.claim_warnings()) return;
        for (const Skipped& one : std::span(skipped).first(std::min(skipped.size(), most_named))) {
            log::warn(fmt::format("skipped {}: {}", one.name, one.reason));
        }
        if (skipped.size() > most_named)
            log::warn(fmt::format("skipped {} pieces in all", skipped.size()));
    }

    const Corpus& corpus_;
    Work work_;
    bool is_whole_;
    Source::Cursor cursor_;
    std::mutex spare_mutex_;
    std::vector<std::unique_ptr<Workspace>> spare_;
    Tally tally_;
    std::size_t readable_ = 0;
    std::string digests_;
};

Corpus Corpus::open(const fs::path& path) {
    Corpus corpus;
    corpus.source_ = std::make_shared<Source>(path);
    return corpus;
}

Corpus Corpus::then(std::string_view recipe, Stage stage) const {
    Corpus next = *this;
    next.stages_.push_back(std::move(stage));
    next.recipe_ += fmt::format("|{}", recipe);
    return next;
}

Tally Corpus::map(const Work& work) const {
    return Pass(*this, work).run();
}

Tally Corpus::for_each(const registry::Visit& visit) const {
    return map([&](Score& score) { return deferred_visit(score, visit); });
}

void Corpus::for_each_named(const std::vector<std::string>& names,
                            const registry::Visit& visit) const {
    // A tune is FILE#NUMBER and an excerpt PIECE#NUMBER, so each such prefix may be the file.
    const std::set<std::string> pieces(names.begin(), names.end());
    std::set<std::string> origins = pieces;
    for (const std::string& name : names) {
        for (std::size_t at = 0; (at = name.find('#', at + 1)) != std::string::npos;)
            origins.insert(name.substr(0, at));
    }
    Pass(
        *this,
        [&](Score& score) {
            return pieces.contains(score.name) ? deferred_visit(score, visit) : Commit();
        },
        [&](const std::string& name) { return origins.contains(name); })
        .run();
}

std::size_t Corpus::file_count() const {
    return source_->file_count();
}

std::string Corpus::digest() const {
    if (source_->digest().empty()) Pass(*this, {}).run();
    return recipe_.empty() ? source_->digest()
                           : rostrum::digest(source_->digest() + ROSTRUM_VERSION + recipe_);
}

registry::PieceStream Corpus::stream(std::string name) const {
    return {std::move(name),
            [corpus = *this](const registry::Visit& visit) { corpus.for_each(visit); }};
}

} // namespace rostrum::corpus
