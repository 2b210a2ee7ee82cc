#include "corpus/source.hpp"

#include <support/files.hpp>
#include <support/names.hpp>

namespace rostrum::corpus {

std::string Source::digest() const {
    const std::scoped_lock lock(mutex_);
    return digest_;
}

void Source::confirm(const std::string& digest) const {
    const std::scoped_lock lock(mutex_);
    if (digest_.empty()) digest_ = digest;
    if (digest_ != digest) throw Error(path_.string() + " changed during the run; run it again");
}

Source::Cursor::Cursor(const Source& source, NameFilter wanted)
    : listing_(source.listing_), wanted_(std::move(wanted)) {
    if (!formats::is_archive(listing_.names.front())) return;
    with_context(source.path_, [&] { archive_.emplace(source.path_); });
}

std::optional<Document> Source::Cursor::next() {
    while (ready_.empty()) {
        if (!queue_next_file()) return std::nullopt;
    }
    Document document = std::move(ready_.front());
    ready_.pop_front();
    return document;
}

bool Source::Cursor::queue_next_file() {
    std::optional<std::string> name;
    if (archive_) {
        try {
            name = archive_->next();
        } catch (const Error& error) {
            ready_.push_back({.name = listing_.names.front(), .failure = error.what()});
            archive_.reset();
            position_ = 1;
            return true;
        }
        if (name && name->starts_with("./")) name->erase(0, 2);
    } else if (position_ < listing_.names.size()) {
        name = listing_.names[position_++];
    }
    if (!name) return false;
    const auto format = formats::format_of(*name);
    if (!format || (archive_ && is_hidden(*name)) || (wanted_ && !wanted_(*name))) return true;
    if (archive_) {
        queue({*name, *format}, [&] { return archive_->read(); });
    } else if (*format == formats::Format::abc) {
        queue({*name, *format}, [&] {
            std::string bytes;
            read_file(listing_.folder / *name, bytes, formats::max_file_bytes);
            return bytes;
        });
    } else {
        ready_.push_back({*name, *format,
                          listing_.folder.native() + (listing_.folder.empty() ? "" : "/") + *name});
    }
    return true;
}

void Source::Cursor::queue(Document file, const std::function<std::string()>& read) {
    try {
        file.bytes = read();
        if (file.format == formats::Format::abc) {
            formats::split_abc(file.bytes, [&](const std::string& label, std::string tune) {
                ready_.push_back({file.name + "#" + label, file.format, {}, std::move(tune)});
            });
            if (ready_.size() == 1) ready_.front().name = file.name;
            if (ready_.empty()) throw Error("it holds no tune");
            if (wanted_)
                std::erase_if(ready_, [&](const Document& tune) { return !wanted_(tune.name); });
            return;
        }
    } catch (const Error& error) {
        file.failure = error.what();
    }
    ready_.push_back(std::move(file));
}

} // namespace rostrum::corpus
