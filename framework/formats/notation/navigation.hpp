// The signs that decide in which order bars are played.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace rostrum::formats::notation {

/// The times through a bar on which something holds. Bit n-1 stands for the nth time.
using Passes = std::uint32_t;
inline constexpr Passes every_pass = 0;

constexpr bool includes(Passes passes, int pass) {
    return passes == every_pass || (pass <= 32 && ((passes >> (pass - 1)) & 1U) != 0);
}

/// Reads a list such as "1", "1,3" or "1-3".
Passes parse_passes(std::string_view list);

/// Tells one segno or coda from another. Zero means that there is none.
using Label = std::uint16_t;
inline constexpr Label unnamed = 1;

enum class Mark : std::uint8_t { segno, coda, to_coda, fine, da_capo, dal_segno, heading };

/// The mark that words such as "Fine", "Menuetto D.C. al Fine" or "IV. Finale" stand for.
std::optional<Mark> mark_of_words(std::string_view words);

enum class BarlineStyle : std::uint8_t { single, doubled, final };

/// The marks of one bar. A segno and a coda stand at its start; all jumps leave from its end.
struct Navigation {
    Passes endings = every_pass;
    Passes jump_passes = every_pass; ///< If none is named, the jump waits for the last repeat.
    Passes to_coda_passes = every_pass;
    int times = 0; ///< It is above zero where the bar ends with a repeat sign.
    Label segno = 0;
    Label coda = 0;
    Label to_coda = 0;
    Label dal_segno = 0;
    bool da_capo = false;
    bool fine = false;
    bool starts_repeat = false;
    bool repeats_after_jump = false;
    bool starts_movement = false;
    bool has_heading = false;
    bool states_metre = false;
    bool states_tempo = false;
    BarlineStyle barline = BarlineStyle::single;

    [[nodiscard]] bool jumps() const { return da_capo || dal_segno != 0; }
    /// Whether music that a jump plays again may stop after this bar.
    [[nodiscard]] bool is_exit() const { return fine || to_coda != 0; }

    void add(Mark mark, Label label = unnamed);
    /// Adds the marks that another part has in this bar.
    void merge(const Navigation& other);
};

struct WrittenBar;

/// Finds the movements that only a final barline or a heading sets apart, and the coda signs that
/// mean "to coda".
void infer_marks(std::span<WrittenBar> bars);

} // namespace rostrum::formats::notation
