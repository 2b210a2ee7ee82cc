#include "corpus/source.hpp"

#include <fmt/format.h>

namespace rostrum::corpus {

std::string Source::digest() const {
    const std::scoped_lock lock(mutex_);
    return digest_;
}

void Source::confirm(const std::string& digest) const {
    const std::scoped_lock lock(mutex_);
    if (digest_.empty()) digest_ = digest;
    if (digest_ != digest) throw Error(name() + " changed during the run; run it again");
}

void append_entries(Document document, std::deque<Entry>& entries) {
    if (document.format == formats::Format::abc && document.failure.empty()) {
        const std::size_t before = entries.size();
        try {
            formats::split_abc(document.bytes, [&](const std::string& label, std::string tune) {
                entries.push_back(
                    {{document.name + "#" + label, document.format, std::move(tune)}});
            });
            if (entries.size() == before + 1) entries.back().name = document.name;
            if (entries.size() > before) return;
            document.failure = "it holds no tune";
        } catch (const Error& error) {
            document.failure = error.what();
        }
    }
    entries.push_back({std::move(document)});
}

std::string UniqueNames::claim(const std::string& name) {
    std::string unique = name;
    while (!uses_.try_emplace(unique, 1).second)
        unique = fmt::format("{} ({})", name, ++uses_[name]);
    return unique;
}

} // namespace rostrum::corpus
