#pragma once

#include "corpus/listing.hpp"
#include "formats/formats.hpp"

#include <atomic>
#include <deque>
#include <mutex>

namespace rostrum::corpus {

/// The bytes of one piece, or the way to them.
struct Document {
    std::string name;
    formats::Format format{};
    /// If set, the bytes are still to be read, which any thread can do.
    std::string file;
    std::string bytes;
    /// Why it cannot be read, if that is known already.
    std::string failure;
};

using NameFilter = std::function<bool(const std::string&)>;

/// The files of a corpus, listed once.
class Source {
public:
    explicit Source(const std::filesystem::path& path) : path_(path), listing_(list_files(path)) {}

    const std::filesystem::path& path() const { return path_; }
    std::size_t file_count() const { return listing_.names.size(); }

    /// Empty until a pass has ended.
    std::string digest() const;
    /// Keeps the first pass's digest, and throws if a later pass read something else.
    void confirm(const std::string& digest) const;
    /// True once, so that skipped files are named once.
    bool claim_warnings() const { return !has_warned_.exchange(true); }

    /// Hands out the documents in order, opening archives and cutting ABC files into tunes.
    class Cursor {
    public:
        Cursor(const Source& source, NameFilter wanted);
        std::optional<Document> next();

    private:
        bool queue_next_file();
        void queue(Document file, const std::function<std::string()>& read);

        const Listing& listing_;
        NameFilter wanted_;
        std::size_t position_ = 0;
        std::optional<formats::Archive> archive_;
        std::deque<Document> ready_;
    };

private:
    std::filesystem::path path_;
    Listing listing_;
    mutable std::mutex mutex_;
    mutable std::string digest_;
    mutable std::atomic<bool> has_warned_ = false;
};

} // namespace rostrum::corpus
