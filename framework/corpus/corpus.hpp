#pragma once

#include <registry/services.hpp>
#include <rostrum/score.hpp>

#include <filesystem>
#include <functional>
#include <memory>

namespace rostrum::corpus {

class Source;

struct Skipped {
    std::string name;
    std::string reason;
};

struct Tally {
    std::size_t pieces = 0;
    std::vector<Skipped> skipped;
};

/// Thrown by a stage that cannot use a piece, which is then named and counted like an unreadable
/// one.
struct Unusable : Error {
    using Error::Error;
};

using Emit = std::function<void(Score&)>;
/// Changes a score, and emits it once, several times or not at all. Many threads call one stage.
using Stage = std::function<void(Score&, const Emit&)>;
/// The part of the work on a piece that must happen in order. May be empty.
using Commit = std::function<void()>;

/// A replayable, ordered stream of pieces: a source of files, and stages that they go through.
/// It is cheap to copy and holds no pieces.
class Corpus {
public:
    /// A file, folder, glob or archive. Throws `UsageError` if there is none.
    static Corpus open(const std::filesystem::path& path);

    /// `recipe` stands for the stage in the digest.
    Corpus then(std::string_view recipe, Stage stage) const;

    /// One pass. `work` runs on all threads, on scores that it may change and must not keep. What
    /// it returns runs one at a time, in the corpus's order. Unreadable files are counted and
    /// passed over; a source with no readable piece is an error.
    Tally map(const std::function<Commit(Score&)>& work) const;

    /// One pass that visits one piece at a time, in order.
    Tally for_each(const registry::Visit& visit) const;

    /// Visits the named pieces, reading only the files that hold them.
    void for_each_named(const std::vector<std::string>& names, const registry::Visit& visit) const;

    /// A guess at the number of pieces that needs no pass. An archive is one file.
    std::size_t file_count() const;

    /// Of the files' content and relative names, and the stages. Free after a pass.
    std::string digest() const;

    registry::PieceStream stream(std::string name) const;

private:
    class Pass;

    std::shared_ptr<const Source> source_;
    std::vector<Stage> stages_;
    std::string recipe_;
};

} // namespace rostrum::corpus
