#include "evaluate/pairs/name_index.hpp"

#include "formats/formats.hpp"

namespace rostrum::evaluate {
namespace {

/// The name, the same without its extension, and that without its folders. The number of a tune or
/// an excerpt stays.
std::array<std::string, 3> forms_of(const std::string& name) {
    std::string bare = name;
    for (std::size_t end = name.size(); end != std::string::npos && end > 0;
         end = name.rfind('#', end - 1)) {
        const std::size_t dot = name.rfind('.', end - 1);
        if (dot == std::string::npos || !formats::format_of(name.substr(0, end))) continue;
        bare.erase(dot, end - dot);
        break;
    }
    return {name, bare, bare.substr(bare.rfind('/') + 1)};
}

} // namespace

void NameIndex::add(const std::string& name) {
    const auto forms = forms_of(name);
    for (std::size_t i = 0; i < forms.size(); ++i) {
        const auto [entry, is_new] = by_form_[i].emplace(forms[i], count_);
        if (!is_new) entry->second.reset();
    }
    ++count_;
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

} // namespace rostrum::evaluate
