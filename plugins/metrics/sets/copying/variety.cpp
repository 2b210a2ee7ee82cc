#include "variety.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

namespace rostrum::copying {
namespace {

constexpr std::size_t longest_figure = 4;
constexpr std::size_t simple_contour = 4;
constexpr std::size_t varied_contour = 7;
constexpr std::size_t ample_contour = 11;
constexpr std::size_t varied_phrasing = 16;

/// Counts the distinct runs of a few symbols, as far as any threshold needs.
class Variety {
public:
    explicit Variety(unsigned run_length) : run_length_(run_length) {}

    void add(std::uint32_t symbol) {
        constexpr unsigned symbol_bits = 10;
        run_ = ((run_ << symbol_bits) | symbol) & ((1ULL << (symbol_bits * run_length_)) - 1);
        if (++symbols_ < run_length_ || count_ == seen_.size()) return;
        const auto known = std::span(seen_).first(count_);
        if (std::ranges::find(known, run_) == known.end()) seen_[count_++] = run_;
    }
    std::size_t count() const { return count_; }

private:
    unsigned run_length_;
    std::size_t symbols_ = 0;
    std::uint64_t run_ = 0;
    std::array<std::uint64_t, 32> seen_{};
    std::size_t count_ = 0;
};

/// Direction and size in whole tones, rounded up, so that a figure is the same on any degree.
std::uint32_t move_of(int semitones) {
    return 2 * static_cast<std::uint32_t>((std::abs(semitones) + 1) / 2) + (semitones < 0 ? 1 : 0);
}

bool continues_scale(int last_step, int step) {
    constexpr int widest_step = 3; // as in pentatonic and harmonic minor scales
    return last_step * step > 0 && std::max(std::abs(last_step), std::abs(step)) <= widest_step;
}

/// How many notes from `at` on only repeat the short figure before them, as a broken chord does.
std::size_t echo_at(Points notes, std::size_t at) {
    for (std::size_t size = 3; size <= longest_figure && size <= at && at + size <= notes.size();
         ++size) {
        if (std::ranges::equal(notes.subspan(at - size, size), notes.subspan(at, size), {},
                               &Point::pitch, &Point::pitch))
            return size;
    }
    return 0;
}

} // namespace

// Either the contour is varied, or it is simple and the rhythm and repeated notes make up for it.
bool is_distinctive(Points passage) {
    Variety contour(2);
    Variety phrasing(5);
    int last_step = 0;
    // Echoes make a chance match longer, so a passage with them must show more.
    std::size_t needed = varied_contour;
    for (std::size_t i = 0; i + 1 < passage.size(); ++i) {
        if (const std::size_t echo = echo_at(passage, i + 1); echo > 0) {
            i += echo - 1;
            needed = std::min(needed + 2, ample_contour);
            continue;
        }
        const int step = step_at(passage, i);
        const std::uint32_t move = move_of(step);
        if (step != 0) {
            // Symbols 0 and 1, which no move has, stand for a scale that goes on up or down.
            contour.add(continues_scale(last_step, step) ? move % 2 : move);
            last_step = step;
        }
        phrasing.add(4 * move + (i > 0 ? pace_at(passage, i) : 0));
        if (contour.count() >= ample_contour) return true;
        if (contour.count() >= simple_contour && phrasing.count() >= varied_phrasing) return true;
    }
    return contour.count() >= needed;
}

std::size_t count_patterns(Points passage) {
    Variety patterns(5);
    for (std::size_t i = 1; i + 1 < passage.size(); ++i)
        patterns.add(4 * static_cast<std::uint8_t>(step_at(passage, i)) + pace_at(passage, i));
    return patterns.count();
}

} // namespace rostrum::copying
