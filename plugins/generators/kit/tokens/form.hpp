#pragma once

#include "kit/tokens/melody.hpp"

#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

namespace rostrum::generators {

/// How much of an earlier bar a bar brings back: under 40% of its notes, more, 70% or more, or all.
enum class Likeness : std::uint8_t { fresh, loose, close, exact };

struct FormBar {
    static constexpr int farthest = 64;

    int back = 0; ///< Bars back to the one that it repeats or varies; 0 if it is fresh
    Likeness likeness = Likeness::fresh;

    bool operator==(const FormBar&) const = default;
};

/// What each bar of a tune repeats or varies. It holds no note, so it can serve another tune.
using Form = std::vector<FormBar>;

/// The form of `bars` bars of a line whose notes are in order of onset. A "bar" may be any span,
/// such as two real ones, and notes outside the bars are not heard.
Form find_form(std::span<const StepNote> notes, int steps_per_bar, int bars);

/// One letter of a form such as AA'BA.
struct FormSection {
    char letter = 'A';
    bool varied = false;

    bool operator==(const FormSection&) const = default;
};

/// Reads letters in either case, each perhaps with a prime. Throws `UsageError` for anything else.
std::vector<FormSection> parse_form(std::string_view text);

/// Shares `bars` bars among the sections, and throws `UsageError` if they are too few. A new letter
/// repeats within itself as the opening of `model` does. A known letter repeats its latest plain
/// section or, with a prime, varies the last quarter of it.
Form spell_out(std::span<const FormSection> sections, int bars, const Form& model = {});

/// For a model's state: one number a bar.
Value store_form(const Form& form);
Form load_form(const StateField& stored);

} // namespace rostrum::generators
