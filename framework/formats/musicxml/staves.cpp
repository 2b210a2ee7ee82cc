#include "formats/musicxml/staves.hpp"

#include "formats/musicxml/values.hpp"
#include "formats/scanner.hpp"

namespace rostrum::formats::musicxml {

void Staves::read(pugi::xml_node attributes) {
    count_ = to_integer(attributes.child_value("staves"), count_);
    for (const pugi::xml_node element : attributes.children()) {
        const std::string_view name = element.name();
        const int number = element.attribute("number").as_int();
        count_ = name == "clef" || name == "staff-details" ? std::max(count_, number) : count_;
        if (name == "clef") {
            const std::string_view sign = element.child_value("sign");
            numbered(number).has_tab_clef = sign == "TAB";
            numbered(number).is_percussion = sign == "percussion";
        } else if (name == "staff-details" && !element.child("staff-type").empty()) {
            const std::string_view type = element.child_value("staff-type");
            numbered(number).is_alternative =
                type == "alternate" || type == "ossia" || type == "cue";
        } else if (name == "transpose") {
            const int semitones = to_integer(element.child_value("chromatic")) +
                                  (12 * to_integer(element.child_value("octave-change")));
            const pugi::xml_node twice = element.child("double");
            const int octave = has_attribute(twice, "above", "yes") ? 12 : -12;
            for (Staff& staff :
                 number == 0 ? std::span<Staff>(staves_) : std::span(&numbered(number), 1)) {
                staff.transposition = semitones;
                staff.doubling = twice.empty() ? 0 : octave;
            }
        }
    }
}

const Staff& Staves::of(pugi::xml_node staff) const {
    const int number = Scanner(staff.child_value()).number().value_or(1);
    return staves_.at(static_cast<std::size_t>(std::clamp(number, 1, most) - 1));
}

void drop_doubles(std::vector<notation::WrittenNote>& copies,
                  std::span<const notation::WrittenNote> originals) {
    const auto key = [](const notation::WrittenNote& note) {
        return std::pair(note.onset, note.pitch % 12);
    };
    std::vector<std::pair<notation::Time, int>> keys(originals.size());
    std::ranges::transform(originals, keys.begin(), key);
    std::ranges::sort(keys);
    std::erase_if(copies,
                  [&](const auto& note) { return std::ranges::binary_search(keys, key(note)); });
}

} // namespace rostrum::formats::musicxml
