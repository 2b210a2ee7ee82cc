#pragma once

#include "corpus/corpus.hpp"

#include <atomic>
#include <deque>
#include <mutex>
#include <unordered_map>

namespace rostrum::corpus {

/// One piece on its way from a source to a worker.
struct Entry : Document {
    /// If set, the bytes are still to be read from this file, which any thread can do.
    std::string file;
    /// If set, the piece needs no decoding. It lasts as long as its source.
    const Score* score = nullptr;
    /// Whether the `failure` is only that this kind of file has no reader.
    bool is_unsupported = false;
};

/// Appends the entries of a source's next file, which may be none. Returns false at the end.
using Cursor = std::function<bool(std::deque<Entry>&)>;

/// Where the pieces of a corpus come from.
class Source {
public:
    virtual ~Source() = default;

    /// What messages call the source.
    virtual std::string name() const = 0;
    virtual std::size_t file_count() const = 0;
    virtual std::vector<std::filesystem::path> files() const { return {}; }
    /// Whether two passes could read different things, so that each must take a digest.
    virtual bool can_change() const { return false; }
    /// Starts a pass. If `wanted` is set, files whose names it refuses need not be read.
    virtual Cursor begin(const NameFilter& wanted) const = 0;

    /// Empty until a pass has taken it.
    std::string digest() const;
    /// Keeps the first pass's digest, and throws if a later pass read something else.
    void confirm(const std::string& digest) const;
    /// True once, so that skipped files are named once.
    bool claim_warnings() const { return !has_warned_.exchange(true); }

private:
    mutable std::mutex mutex_;
    mutable std::string digest_;
    mutable std::atomic<bool> has_warned_ = false;
};

std::shared_ptr<const Source> file_source(const std::filesystem::path& path);
std::shared_ptr<const Source> memory_source(std::vector<Score> scores);
std::shared_ptr<const Source> memory_source(std::vector<Document> documents);
std::shared_ptr<const Source> memory_source(std::vector<std::variant<SharedScore, Document>> items);
/// Reads all the files of a source, and holds their bytes.
std::shared_ptr<const Source> preloaded_source(const Source& files);

/// Appends the one entry of a document, or one for each tune if it is ABC.
void append_entries(Document document, std::deque<Entry>& entries);

/// Pieces are chosen and fetched by name, so no two may share one.
class UniqueNames {
public:
    /// The name itself the first time, and then "name (2)" and so on.
    std::string claim(const std::string& name);

private:
    std::unordered_map<std::string, std::size_t> uses_;
};

} // namespace rostrum::corpus
