#include "evaluate/pairs/name_index.hpp"

#include "formats/formats.hpp"

#include <boost/algorithm/string.hpp>

namespace rostrum::evaluate {
namespace {

using Words = std::vector<std::string>;

/// The name, the same without its extension, and that in lower case without its folders. The
/// number of a tune or an excerpt stays.
std::array<std::string, 3> forms_of(const std::string& name) {
    std::string bare = name;
    for (std::size_t end = name.size(); end != std::string::npos && end > 0;
         end = name.rfind('#', end - 1)) {
        const std::size_t dot = name.rfind('.', end - 1);
        if (dot == std::string::npos || !formats::format_of(name.substr(0, end))) continue;
        bare.erase(dot, end - dot);
        break;
    }
    std::string stem = boost::to_lower_copy(bare.substr(bare.rfind('/') + 1));
    // Converters call the first tune of `jigs.abc` `jigs1.mid`.
    if (boost::icontains(name, ".abc#")) boost::erase_first(stem, "#");
    return {name, bare, stem};
}

Words words_of(const std::string& name) {
    Words words;
    boost::split(words, boost::to_lower_copy(name), boost::is_any_of("_-. /#"),
                 boost::token_compress_on);
    return words;
}

/// Leaves each name at least one word.
void drop_shared_words(std::vector<Words>& names) {
    for (int end = 0; end < 2 && names.size() > 1; ++end) {
        const auto is_shared = [&](const Words& name) {
            return name.size() > 1 && name.back() == names.front().back();
        };
        while (std::ranges::all_of(names, is_shared)) {
            for (Words& name : names) name.pop_back();
        }
        for (Words& name : names) std::ranges::reverse(name);
    }
}

template <class Map> void add(Map& pieces, const typename Map::key_type& key, std::size_t piece) {
    if (auto& found = pieces.emplace(key, piece).first->second; found != piece) found.reset();
}

} // namespace

NameIndex::NameIndex(std::span<const std::string> names) {
    std::array<std::vector<Words>, 2> paths_and_stems;
    for (std::size_t piece = 0; piece < names.size(); ++piece) {
        const auto forms = forms_of(names[piece]);
        for (std::size_t i = 0; i < forms.size(); ++i) add(by_form_[i], forms[i], piece);
        paths_and_stems[0].push_back(words_of(forms[1]));
        paths_and_stems[1].push_back(words_of(forms[2]));
    }
    for (std::vector<Words>& words : paths_and_stems) {
        drop_shared_words(words);
        for (std::size_t piece = 0; piece < words.size(); ++piece)
            add(by_words_, words[piece], piece);
    }
}

std::optional<std::size_t> NameIndex::find(const std::string& name) const {
    const auto forms = forms_of(name);
    for (std::size_t i = 0; i < forms.size(); ++i) {
        if (const auto entry = by_form_[i].find(forms[i]); entry != by_form_[i].end())
            return entry->second;
    }
    return std::nullopt;
}

std::optional<std::size_t> NameIndex::find_source(const std::string& name) const {
    const auto found = find(name);
    const std::size_t number = name.rfind('#');
    return found || number == std::string::npos ? found : find(name.substr(0, number));
}

std::optional<std::size_t> NameIndex::find_within(const std::string& name) const {
    const Words words = words_of(forms_of(name)[1]);
    for (auto count = std::ssize(words); count > 0; --count) {
        std::optional<std::size_t> found;
        for (auto first = words.begin(); words.end() - first >= count; ++first) {
            const auto entry = by_words_.find(Words(first, first + count));
            if (entry == by_words_.end() || !entry->second) continue;
            if (found && found != entry->second) return std::nullopt;
            found = entry->second;
        }
        if (found) return found;
    }
    return std::nullopt;
}

} // namespace rostrum::evaluate
