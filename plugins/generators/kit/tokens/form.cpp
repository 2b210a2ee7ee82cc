#include "kit/tokens/form.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

namespace rostrum::generators {
namespace {

constexpr int likenesses = 4;

/// The places and pitches of a bar's onsets, in order.
using Onsets = std::vector<std::pair<int, int>>;

/// The share of their onsets that two bars have in common.
float shared_by(const Onsets& one, const Onsets& other) {
    if (one.empty() && other.empty()) return 1;
    const auto common = std::ranges::count_if(
        one, [&](const auto& onset) { return std::ranges::binary_search(other, onset); });
    return static_cast<float>(2 * common) / static_cast<float>(one.size() + other.size());
}

Likeness likeness_of(float shared) {
    if (shared >= 1) return Likeness::exact;
    if (shared >= 0.7F) return Likeness::close;
    return shared >= 0.4F ? Likeness::loose : Likeness::fresh;
}

} // namespace

Form find_form(std::span<const StepNote> notes, int steps_per_bar, int bars) {
    std::vector<Onsets> onsets(static_cast<std::size_t>(bars));
    for (const StepNote& note : notes) {
        if (note.start >= 0 && note.start / steps_per_bar < bars)
            onsets[note.start / steps_per_bar].emplace_back(note.start % steps_per_bar, note.pitch);
    }
    // By bar and distance, with an empty row at either end.
    std::vector<std::array<float, FormBar::farthest + 1>> shared(onsets.size() + 2);
    for (int bar = 0; bar < bars; ++bar) {
        for (int back = 1; back <= std::min(bar, FormBar::farthest); ++back)
            shared[bar + 1][back] = shared_by(onsets[bar], onsets[bar - back]);
    }
    Form form(onsets.size());
    for (int bar = 0; bar < bars; ++bar) {
        // Of equally like bars, the one whose neighbours are alike too makes whole phrases return.
        std::pair best(Likeness::fresh, 0.0F);
        for (int back = 1; back <= std::min(bar, FormBar::farthest); ++back) {
            const float own = shared[bar + 1][back];
            const float around = shared[bar][back] + shared[bar + 2][back];
            const std::pair merit(likeness_of(own), own + (around / 4));
            if (merit.first != Likeness::fresh && merit > best) {
                best = merit;
                form[bar] = {back, merit.first};
            }
        }
    }
    return form;
}

std::vector<FormSection> parse_form(std::string_view text) {
    std::vector<FormSection> sections;
    for (std::string_view rest = text; !rest.empty();) {
        constexpr std::array<std::string_view, 3> primes{"'", "\u2019", "\u2032"};
        const auto* prime = std::ranges::find_if(
            primes, [&](std::string_view mark) { return rest.starts_with(mark); });
        const char sign = rest.front();
        const char letter = sign >= 'a' && sign <= 'z' ? static_cast<char>(sign - 'a' + 'A') : sign;
        if (prime != primes.end() && !sections.empty()) {
            sections.back().varied = true;
        } else if (letter >= 'A' && letter <= 'Z') {
            sections.push_back({.letter = letter});
        } else if (sections.empty() || (sign != ' ' && sign != '-')) {
            throw UsageError(
                fmt::format("form is '{}', but must be letters, such as AABA or AA'BB'", text));
        }
        rest.remove_prefix(prime == primes.end() ? 1 : prime->size());
    }
    return sections;
}

Form spell_out(std::span<const FormSection> sections, int bars, const Form& model) {
    const auto count = static_cast<int>(sections.size());
    if (bars < count) {
        throw UsageError(
            fmt::format("a form of {0} sections needs at least {0} bars, not {1}", count, bars));
    }
    Form form;
    std::map<char, std::pair<int, int>> latest; // Each letter's first bar and length
    for (int index = 0; index < count; ++index) {
        const auto [letter, varied] = sections[index];
        const auto first = static_cast<int>(form.size());
        const int length = static_cast<int>(std::int64_t{index + 1} * bars / count) - first;
        const auto [source, known_bars] = latest[letter];
        for (int bar = 0; bar < length; ++bar) {
            if (bar >= known_bars) {
                form.push_back(bar < std::ssize(model) ? model[bar] : FormBar{});
            } else {
                const bool is_close = bar >= length - std::max(length / 4, 1);
                form.push_back(
                    {first - source, varied && is_close ? Likeness::loose : Likeness::exact});
            }
        }
        // After AA', an A is the theme again and not its variant.
        if (!varied || known_bars == 0) latest[letter] = {first, length};
    }
    return form;
}

Value store_form(const Form& form) {
    std::vector<int> numbers;
    for (const FormBar& bar : form)
        numbers.push_back((likenesses * bar.back) + static_cast<int>(bar.likeness));
    return numbers;
}

Form load_form(const StateField& stored) {
    Form form;
    for (const int number : stored.integers(0, (likenesses * (FormBar::farthest + 1)) - 1)) {
        const FormBar bar{number / likenesses, static_cast<Likeness>(number % likenesses)};
        if (bar.back > std::ssize(form) || (bar.back == 0) != (bar.likeness == Likeness::fresh))
            stored.reject("a form whose bars repeat earlier ones");
        form.push_back(bar);
    }
    return form;
}

} // namespace rostrum::generators
