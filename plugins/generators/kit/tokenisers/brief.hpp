#pragma once

#include "kit/params.hpp"

#include <optional>

namespace rostrum::generators {

/// What the user asks a model to write. A tokeniser refuses what it cannot heed.
struct Brief {
    int bars = 0; ///< 0 for as many as a training piece has
    std::optional<double> seconds;
    std::string form{};
    std::vector<std::string> add{};  ///< Tracks to add to each primer
    std::vector<std::string> fill{}; ///< Bars of each primer to write anew

    void expect_no_form() const {
        if (!form.empty())
            throw UsageError("this model's encoding plans no form, so `form` has no effect");
    }
    /// Both lengths may be given, so that one node can sample models of either kind.
    void expect_bars() const {
        expect_no_form();
        if (seconds && bars == 0)
            throw UsageError("this model counts bars, so `seconds` has no effect; set `bars`");
    }
    [[nodiscard]] double expect_seconds() const {
        expect_no_form();
        if (bars > 0 && !seconds)
            throw UsageError("this model knows no bars, so `bars` has no effect; set `seconds`");
        return seconds.value_or(30);
    }
    void expect_no_length() const {
        expect_no_form();
        if (bars > 0 || seconds) {
            throw UsageError("this model writes for as long as the given part lasts, so `bars` and "
                             "`seconds` have no effect");
        }
    }
};

inline constexpr auto bars_param =
    param(&Brief::bars, "bars",
          "New bars to write; 0 for as many as a training piece drawn at random has")
        .range(0, 4096);
inline constexpr auto seconds_param = param(&Brief::seconds, "seconds",
                                            "New music to write: in a performance, 30 if unset; in "
                                            "an arrangement, the nearest whole bars")
                                          .range(1, 3600);
inline constexpr auto form_param =
    param(&Brief::form, "form",
          "The sections of a piece, such as AABA or AA'BB', of eight bars each unless `bars` is "
          "set; if empty, the form of a training piece");
inline constexpr auto add_param =
    param(&Brief::add, "add",
          "Tracks to add to each primer of an arrangement: the corpus's names, families of "
          "instruments, melody, chords or drums; if empty, `accompany` adds those that it lacks");
inline constexpr auto fill_param =
    param(&Brief::fill, "fill",
          "Bars of each primer of an arrangement to write anew, from 1, such as 9-12 or 4,17-20");

/// The sampling parameters of a model of any encoding.
struct SequenceSampling : Sampling, Brief {
    static constexpr auto params = std::tuple_cat(
        sampling_params, std::tuple{bars_param, seconds_param, form_param, add_param, fill_param});
};

struct MelodySampling : SequenceSampling {
    static constexpr auto params = std::tuple_cat(sampling_params, std::tuple{bars_param});
};

} // namespace rostrum::generators
