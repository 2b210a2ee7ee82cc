#include "kit/tokens/key_shift.hpp"

namespace rostrum::generators {
namespace {

int tonic_of_fullest_scale(std::span<const Note> notes) {
    std::array<int, 12> fits{};
    for (const Note& note : notes) {
        for (const int degree : {0, 2, 4, 5, 7, 9, 11})
            ++fits.at(static_cast<std::size_t>((note.pitch + 12 - degree) % 12));
    }
    return static_cast<int>(std::ranges::max_element(fits) - fits.begin());
}

} // namespace

int shift_to_c(std::span<const Note> notes, std::optional<double> middle, KeyBy rule) {
    if (notes.empty()) return 0;
    return shift_to_c(notes, middle,
                      rule == KeyBy::scale ? Key{tonic_of_fullest_scale(notes), false}
                                           : find_key(notes).value_or(Key{}));
}

int shift_to_c(std::span<const Note> notes, std::optional<double> middle, Key key) {
    const int tonic = key.relative_major();
    if (!middle || notes.empty()) return shift_between(tonic, 0);
    const auto [low, high] = std::ranges::minmax(notes, {}, &Note::pitch);
    const double to_middle = *middle - ((low.pitch + high.pitch) / 2.0) + tonic;
    return (12 * static_cast<int>(std::lround(to_middle / 12))) - tonic;
}

} // namespace rostrum::generators
