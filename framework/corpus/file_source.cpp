#include "corpus/listing.hpp"
#include "corpus/source.hpp"

#include <support/digest.hpp>
#include <support/files.hpp>

#include <set>

namespace rostrum::corpus {
namespace {

/// The music files of a set that lie outside its archives. Each is read only when an archive has
/// a file of its name.
class LooseFiles {
public:
    explicit LooseFiles(const Listing& listing) {
        for (const std::string& name : listing.names) {
            if (formats::format_of(name) && !listing.passed_over.contains(name))
                unread_.emplace(fs::path(name).filename(), listing.folder / name);
        }
    }

    bool has_copy(const fs::path& member, std::string_view bytes) {
        const std::string name = member.filename();
        while (const auto file = unread_.extract(name)) {
            try {
                digests_[name].insert(digest(read_file(file.mapped(), formats::max_file_bytes)));
            } catch (const Error&) { // NOLINT(bugprone-empty-catch): it is reported in its own turn
            }
        }
        return digests_.contains(name) && digests_[name].contains(digest(bytes));
    }

private:
    std::multimap<std::string, std::string> unread_;
    std::map<std::string, std::set<std::string>> digests_;
};

/// Goes through the listed files, and through the files inside those that are archives.
class FileCursor {
public:
    FileCursor(const Listing& listing, NameFilter wanted)
        : listing_(listing), wanted_(std::move(wanted)) {}

    bool append_next(std::deque<Entry>& entries) {
        if (!archive_ && position_ == listing_.names.size()) return false;
        if (!archive_) ++position_;
        const std::string& name = listing_.names[position_ - 1];
        try {
            archive_ ? append_member(entries) : append_file(name, entries);
        } catch (const Error& error) {
            if (archive_ && !archive_->can_go_on()) archive_.reset();
            entries.push_back({{.name = name, .failure = error.what()}});
        }
        return true;
    }

private:
    bool is_wanted(const std::string& name) const { return !wanted_ || wanted_(name); }

    static Entry unsupported(std::string name, std::string reason) {
        return {{.name = std::move(name), .failure = std::move(reason)}, {}, nullptr, true};
    }

    /// Tells the format of a file whose name is lost.
    static formats::Format format_by_content(std::string_view bytes) {
        if (bytes.starts_with("MThd") || bytes.starts_with("RIFF")) return formats::Format::midi;
        return bytes.starts_with("<") || bytes.starts_with("PK") ? formats::Format::musicxml
                                                                 : formats::Format::abc;
    }

    void append_file(const std::string& name, std::deque<Entry>& entries) {
        std::string path = listing_.folder.native() + (listing_.folder.empty() ? "" : "/") + name;
        if (const auto found = listing_.passed_over.find(name); found != listing_.passed_over.end())
            return entries.push_back(unsupported(name, found->second));
        const auto format = formats::format_of_named_file(name);
        if (!format) {
            archive_.emplace(path);
            if (!loose_) loose_.emplace(listing_);
            prefix_ = listing_.is_one_file ? "" : name + "/";
            return;
        }
        if (!is_wanted(name)) return;
        Document document{name, *format};
        if (document.format == formats::Format::abc) {
            read_file(path, document.bytes, formats::max_file_bytes);
            append_entries(std::move(document), entries);
        } else {
            entries.push_back({std::move(document), std::move(path)});
        }
    }

    void append_member(std::deque<Entry>& entries) {
        const std::optional<std::string> member = archive_->next();
        if (!member) return archive_.reset();
        const auto format = formats::format_of(*member);
        const bool is_archive = formats::is_archive(*member);
        const bool is_other_music = is_unsupported_music(*member);
        if (is_hidden(*member) || !(format || is_archive || is_other_music || member->empty()))
            return;
        Document document{names_.claim(prefix_ + (member->empty() ? "unnamed" : *member))};
        if (!is_wanted(document.name)) return;
        if (is_archive || is_other_music) {
            return entries.push_back(
                unsupported(document.name,
                            is_archive ? "an archive inside an archive is not read" : no_reader));
        }
        try {
            document.bytes = archive_->read();
            if (loose_->has_copy(*member, document.bytes)) return;
            document.format = format.value_or(format_by_content(document.bytes));
        } catch (const Error& error) {
            document.failure = error.what();
        }
        append_entries(std::move(document), entries);
    }

    const Listing& listing_;
    NameFilter wanted_;
    std::size_t position_ = 0;
    std::optional<formats::Archive> archive_;
    std::optional<LooseFiles> loose_;
    /// What the names of the open archive's files start with.
    std::string prefix_;
    UniqueNames names_;
};

class FileSource final : public Source {
public:
    explicit FileSource(const fs::path& path) : path_(path), listing_(list_files(path)) {}

    std::string name() const override { return path_; }
    std::size_t file_count() const override { return listing_.names.size(); }
    bool can_change() const override { return true; }

    std::vector<fs::path> files() const override {
        const fs::path folder = fs::absolute(listing_.folder / ".").parent_path();
        std::vector<fs::path> paths;
        paths.reserve(listing_.names.size());
        for (const std::string& name : listing_.names) {
            if (!listing_.passed_over.contains(name)) paths.push_back(folder / name);
        }
        return paths;
    }

    Cursor begin(const NameFilter& wanted) const override {
        return std::bind_front(&FileCursor::append_next,
                               std::make_shared<FileCursor>(listing_, wanted));
    }

private:
    fs::path path_;
    Listing listing_;
};

} // namespace

std::shared_ptr<const Source> file_source(const fs::path& path) {
    return std::make_shared<FileSource>(path);
}

} // namespace rostrum::corpus
