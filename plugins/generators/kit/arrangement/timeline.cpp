#include "kit/arrangement/timeline.hpp"

#include <rostrum/music/grid.hpp>

#include <algorithm>
#include <complex>
#include <numbers>

namespace rostrum::generators::arrangement {
namespace {

constexpr int slots_a_quarter = quarter / slot;

/// How strongly each 32nd note of a piece suggests a barline.
class Accents {
public:
    /// Slot 0 lies `margin` slots before the tick `first`, and the last as far after `last`.
    static constexpr int margin = 16 * slots_a_quarter;

    Accents(const Piece& piece, double phase, Tick first, Tick last)
        : piece_(piece),
          origin_(phase + (std::round((piece.quarters(first) - phase) * slots_a_quarter) - margin) /
                              slots_a_quarter),
          weights_(static_cast<std::size_t>(slot_of(last) + margin)) {
        for (const Track& track : piece.all_tracks()) {
            const auto onsets = track.onsets();
            for (std::size_t index = 0; index < onsets.size(); ++index) {
                const Tick start = track.top(onsets[index]).start;
                const Tick gap =
                    index + 1 < onsets.size() ? track.top(onsets[index + 1]).start - start : 0;
                for (const Note& note : track.notes(onsets[index])) {
                    const bool is_kick = note.pitch == 35 || note.pitch == 36;
                    const double held = std::min(piece.quarters(std::max(length(note), gap)), 4.0);
                    weights_[slot_of(note.start)] += track.is_drums != 0 ? (is_kick ? 1 : 0.1)
                                                     : note.pitch < 52   ? 2 * held
                                                                         : held;
                }
            }
        }
    }

    [[nodiscard]] int size() const { return static_cast<int>(weights_.size()); }
    [[nodiscard]] double quarters_at(int at) const {
        return origin_ + (static_cast<double>(at) / slots_a_quarter);
    }
    [[nodiscard]] int slot_of(Tick tick) const {
        return static_cast<int>(std::lround((piece_.quarters(tick) - origin_) * slots_a_quarter));
    }
    [[nodiscard]] double operator[](int at) const {
        return at >= 0 && at < size() ? weights_[at] : 0;
    }
    /// The mean weight of the barlines, were they `delay` slots later.
    [[nodiscard]] double on(std::span<const int> barlines, int delay = 0) const {
        double sum = 0;
        for (const int at : barlines) sum += (*this)[at + delay];
        return sum / static_cast<double>(barlines.size());
    }

private:
    Piece piece_;
    double origin_;
    std::vector<double> weights_;
};

/// The barlines, mostly `bar` slots apart, that gather the most weight. Songs drop and add beats,
/// and files slip off their grid, so a bar may have another length at a price.
std::vector<int> follow_accents(const Accents& accents, int bar, int beat) {
    std::vector<double> merits(static_cast<std::size_t>(accents.size()));
    double peaks = 0;
    int heard = 0;
    for (int at = 0; at < accents.size(); ++at) {
        double peak = 0;
        for (int place = 0; place < bar; ++place) {
            const double worth = place == 0                              ? 1
                                 : place % beat == 0 && 2 * place == bar ? 0.55
                                 : place % beat == 0                     ? 0.4
                                 : place % (slots_a_quarter / 2) == 0    ? 0.2
                                 : place % 2 == 0                        ? 0.1
                                                                         : 0;
            merits[at] += worth * accents[at + place];
            peak = std::max(peak, accents[at + place]);
        }
        peaks += peak;
        heard += peak > 0 ? 1 : 0;
    }
    const double price = 1.5 * peaks / std::max(heard, 1);

    std::vector<double> best(merits.size());
    std::vector<int> previous(merits.size(), -1);
    for (int at = bar; at < accents.size(); ++at) {
        previous[at] = at - bar;
        best[at] = best[at - bar] + merits[at - bar];
        for (int slots = (bar + 1) / 2; slots < std::min(at, bar + (bar / 2)); ++slots) {
            const double merit = best[at - slots] +
                                 (merits[at - slots] * std::min(slots, bar) / bar) -
                                 (slots % beat == 0 ? price : 2 * price);
            if (merit > best[at]) {
                best[at] = merit;
                previous[at] = at - slots;
            }
        }
    }
    std::vector<int> barlines;
    for (auto at = static_cast<int>(std::max_element(best.end() - bar, best.end()) - best.begin());
         at >= 0; at = previous[at]) {
        barlines.push_back(at);
    }
    std::ranges::reverse(barlines);
    return barlines;
}

std::vector<int> follow_accents(const Accents& accents, const Metre& metre) {
    const int unit = std::max(4 * slots_a_quarter / metre.denominator, 1);
    const bool is_compound = metre.numerator % 3 == 0 && metre.denominator > 4;
    return follow_accents(accents, std::min(unit * metre.numerator, 12 * slots_a_quarter),
                          is_compound ? 3 * unit : unit);
}

/// Whether the file's barlines have half the weight of the best that lie as far apart.
bool are_borne_out(std::span<const int> barlines, const Accents& accents, const Metre& metre) {
    double most = 0;
    for (int delay = 1; delay < quarters_per_bar(metre) * slots_a_quarter; ++delay)
        most = std::max(most, accents.on(barlines, delay));
    return accents.on(barlines) >= most / 2;
}

} // namespace

bool keeps_a_pulse(const Piece& piece) {
    const auto notes =
        piece.all_notes().first(std::min<std::size_t>(piece.all_notes().size(), 4096));
    return std::ranges::any_of(std::array{4, 6, 8}, [&](int parts) {
        std::complex<double> sum;
        for (const Note& note : notes)
            sum += std::polar(1.0, 2 * std::numbers::pi * parts * piece.quarters(note.start));
        return std::abs(sum) > 0.4 * static_cast<double>(notes.size());
    });
}

std::optional<Timeline> find_timeline(const Piece& piece, Tick first, Tick last) {
    for (const Track& track : piece.all_tracks()) {
        first = std::min(first, track.notes().front().start);
        last = std::max(last, track.notes().back().start);
    }
    const Bars written(piece);
    if (written.index_at(last) - written.index_at(first) >= most_bars ||
        piece.quarters(last - first) > 1.0 * most_bars * longest_bar / quarter) {
        return std::nullopt;
    }
    double phase = grid_phase(piece, 4) / 4;
    if (phase == 0) phase = grid_phase(piece, 8) / 8;
    const Accents accents(piece, phase, first, last);

    Timeline timeline;
    std::vector<int> barlines;
    timeline.is_written = has_believable_metre(piece) && std::abs(phase) < 0.03;
    if (has_believable_metre(piece)) timeline.metre = main_metre(piece);
    if (timeline.is_written) {
        // An onset a little early or late may belong to the bar beside its own.
        for (std::int64_t bar = std::max<std::int64_t>(written.index_at(first) - 1, 0);
             bar <= written.index_at(last) + 2; ++bar) {
            barlines.push_back(accents.slot_of(written.start(bar)));
        }
        timeline.is_written = are_borne_out(barlines, accents, timeline.metre);
    }
    if (!timeline.is_written) {
        // Sequencers that know no barlines write 2/4 as well as 1/4.
        const bool is_known = has_believable_metre(piece) && quarters_per_bar(timeline.metre) > 2;
        if (!is_known) timeline.metre = {0, 4, 4};
        barlines = follow_accents(accents, timeline.metre);
        if (timeline.metre.numerator == 4 && timeline.metre.denominator == 4) {
            constexpr Metre waltz{0, 3, 4};
            std::vector<int> threes = follow_accents(accents, waltz);
            if (accents.on(threes) > 1.25 * accents.on(barlines)) {
                barlines = std::move(threes);
                timeline.metre = waltz;
            }
        }
    }

    barlines.erase(std::ranges::unique(barlines).begin(), barlines.end());
    const auto after_first = std::ranges::upper_bound(barlines, accents.slot_of(first));
    auto line = after_first == barlines.begin() ? after_first : after_first - 1;
    timeline.origin = accents.quarters_at(*line);
    for (; line + 1 != barlines.end() && *line <= accents.slot_of(last); ++line)
        add_bar(timeline.barlines, slot * (line[1] - *line));
    if (timeline.barlines.size() == 1) add_bar(timeline.barlines, 4 * quarter);
    return timeline;
}

} // namespace rostrum::generators::arrangement
