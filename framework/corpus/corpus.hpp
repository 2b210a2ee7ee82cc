#pragma once

#include "corpus/document.hpp"
#include "corpus/tally.hpp"

#include <registry/services.hpp>
#include <rostrum/score.hpp>

#include <filesystem>
#include <functional>
#include <memory>
#include <variant>

namespace rostrum::corpus {

class Source;
using formats::Faults;

/// Thrown by a stage that cannot use a piece, which is then named and counted like an unreadable
/// one.
struct Unusable : Error {
    using Error::Error;
};

using Emit = std::function<void(Score&)>;
/// Changes a score, and emits it once, several times or not at all. Many threads call one stage.
using Stage = std::function<void(Score&, const Emit&)>;
using NameFilter = std::function<bool(const std::string&)>;
/// The part of the work on a piece that must happen in order. May be empty.
using Commit = std::function<void()>;

/// A replayable, ordered stream of pieces: a source, and stages that its pieces go through. It is
/// cheap to copy.
class Corpus {
public:
    /// A placeholder, to be assigned before it is used.
    Corpus() = default;

    /// A file, folder, glob or archive. Throws `UsageError` if there is none.
    static Corpus open(const std::filesystem::path& path);
    /// Pieces in memory. One with no name gets its index, and a repeated name gets a number. One
    /// that no reader could have made, such as with a note on no track, counts as unreadable.
    static Corpus of(std::vector<Score> scores);
    /// Documents in memory, named likewise and read as files are: ABC text may hold many tunes.
    static Corpus of(std::vector<Document> documents);
    static Corpus of_mixed(std::vector<std::variant<SharedScore, Document>> items);

    /// The same pieces, from files that are read now and then held in memory.
    Corpus preloaded() const;

    /// `recipe` stands for the stage in the digest. A stage that keeps a subset also says, by
    /// `keeps_skipped`, which of the pieces skipped before it belong to that subset.
    Corpus then(std::string_view recipe, Stage stage, NameFilter keeps_skipped = {}) const;

    /// The same pieces, in passes that count as usual even if none is readable.
    Corpus may_be_unreadable() const;

    /// One pass. `work` runs on all threads, on scores that it may change and must not keep. What
    /// it returns runs one at a time, in the corpus's order. Unreadable files are counted and
    /// passed over; a source with no readable piece is an error.
    Tally map(const std::function<Commit(Score&)>& work) const;
    /// The same pass, for work that needs the faults of the piece or of the one it was cut from.
    Tally map(const std::function<Commit(Score&, const Faults&)>& work) const;

    /// One pass that visits one piece at a time, in order.
    Tally for_each(const registry::Visit& visit) const;

    /// Visits the named pieces, reading only the files that hold them.
    void for_each_named(const std::vector<std::string>& names, const registry::Visit& visit) const;

    /// As `map`, for the named pieces alone.
    void map_named(const std::vector<std::string>& names,
                   const std::function<Commit(Score&)>& work) const;

    /// A guess at the number of pieces that needs no pass. An archive is one file.
    std::size_t file_count() const;
    /// The files that a pass reads, as absolute paths whose links are not resolved.
    std::vector<std::filesystem::path> files() const;

    /// Stands for the source's content and relative names, and the stages. Results show it.
    std::string content_digest() const;
    /// Stands for the pieces, so it also changes with the code that reads and transforms them.
    /// Caches are keyed by it.
    std::string digest() const;

    registry::PieceStream stream(std::string name) const;

private:
    friend class Pass;

    struct Step {
        Stage stage;
        NameFilter keeps_skipped;
    };

    explicit Corpus(std::shared_ptr<const Source> source) : source_(std::move(source)) {}

    std::shared_ptr<const Source> source_;
    std::vector<Step> steps_;
    std::string recipe_;
    bool may_be_unreadable_ = false;
};

} // namespace rostrum::corpus
