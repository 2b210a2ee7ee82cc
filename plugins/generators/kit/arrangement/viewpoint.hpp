#pragma once

#include "kit/arrangement/backdrop.hpp"
#include "kit/arrangement/draft.hpp"

#include <memory>

namespace rostrum::generators::arrangement {

inline constexpr int none = -1;

/// What holds for a whole bar.
struct Outlook {
    int previous = none;            ///< The part's latest bar that has notes
    int run = 0;                    ///< Bars for which it has played, or rested
    int source_run = 0;             ///< Bars for which it has followed at the same distance
    int owed = 0;                   ///< Bars that it has played fewer than its role asks
    PitchClasses unused = 0;        ///< By any part, in the bars around
    int players = 0;                ///< Earlier parts that play in this bar
    int entering = 0;               ///< How many more that is than in the bar before
    std::size_t guide = SIZE_MAX;   ///< The first of them, whose form the others tend to share
    std::size_t partner = SIZE_MAX; ///< The one that the part has lately been most like
    int kinship = 0;
};

/// A draft as the part in hand hears it: its own past, and the parts before it.
class Viewpoint {
public:
    explicit Viewpoint(std::shared_ptr<const Commission> commission);

    void accept(Token token);
    /// The token that the bar's model would bring next, on the present chord.
    [[nodiscard]] Token echo() const;
    /// A bit for each of the latest tokens: whether it was the echo.
    [[nodiscard]] unsigned matches() const { return matches_; }

    [[nodiscard]] const Draft& draft() const { return draft_; }
    [[nodiscard]] const Backdrop& backdrop() const { return *backdrop_; }
    [[nodiscard]] const Outlook& outlook() const { return outlook_; }
    [[nodiscard]] const Song& song() const { return draft_.song(); }
    [[nodiscard]] const Role& role() const { return draft_.part().role; }
    [[nodiscard]] int barline() const { return song().barlines[draft_.bar()]; }
    [[nodiscard]] int place() const { return std::max(draft_.place(), 0); }
    [[nodiscard]] int step() const { return barline() + place(); }

    /// The part's own bar so many back, or silence.
    [[nodiscard]] const Cell& earlier(int back) const;
    /// Another part's cell in this bar. Null for `SIZE_MAX`.
    [[nodiscard]] const Cell* cell_of(std::size_t part) const;
    /// The bar that this one follows. A fresh one may still keep the pattern of the latest.
    [[nodiscard]] std::span<const Hit> model() const;
    [[nodiscard]] int chord_of_model() const;
    /// The chord that the earlier parts make from this place of the bar.
    [[nodiscard]] int implied_chord(int from) const;

private:
    void hear_earlier_parts();
    void look_out();

    std::shared_ptr<const Commission> commission_;
    Draft draft_;
    std::shared_ptr<const Backdrop> backdrop_; ///< Beams share it
    std::size_t heard_ = 0;                    ///< The parts in the backdrop
    int counted_ = 0;                          ///< Of so many of the part's bars,
    int played_ = 0;                           ///< so many have notes
    Outlook outlook_;
    unsigned matches_ = 0;
};

} // namespace rostrum::generators::arrangement
