#pragma once

#include "formats/notation/written_score.hpp"

#include <algorithm>
#include <array>
#include <pugixml.hpp>

namespace rostrum::formats::musicxml {

/// What `<attributes>` say about one staff of a part.
struct Staff {
    int transposition = 0;
    int doubling = 0; ///< The semitones at which each note sounds a second time, or zero.
    bool is_percussion = false;
    bool has_tab_clef = false;
    bool is_alternative = false; ///< It shows another staff's music again, or an ossia or cue.
};

class Staves {
public:
    void read(pugi::xml_node attributes);

    /// The staff that a `<staff>` element names, or the first if it is missing.
    [[nodiscard]] const Staff& of(pugi::xml_node staff) const;
    /// Whether all that the part has is a tablature or an alternative.
    [[nodiscard]] bool is_lone_copy() const {
        return count_ == 1 && (staves_[0].has_tab_clef || staves_[0].is_alternative);
    }
    [[nodiscard]] bool are_several() const { return count_ > 1; }

private:
    static constexpr int most = 16;

    Staff& numbered(int number) {
        return staves_.at(static_cast<std::size_t>(std::clamp(number, 1, most) - 1));
    }

    std::array<Staff, most> staves_{};
    int count_ = 1;
};

/// Removes from `copies` the notes that `originals` have at the same onset, in any octave.
void drop_doubles(std::vector<notation::WrittenNote>& copies,
                  std::span<const notation::WrittenNote> originals);

} // namespace rostrum::formats::musicxml
