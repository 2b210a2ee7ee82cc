#include "judge/findings/signals.hpp"

#include "judge/versions.hpp"

#include <rostrum/music/roles.hpp>

#include <climits>
#include <numeric>

namespace rostrum::judge {
namespace {

using Marks = std::vector<Signal::Bar>;

/// Turns places into bars and tracks. It keeps the last bar, since places come mostly in order.
class Stretcher {
public:
    /// `version` is the copy of the piece whose tracks the places count.
    Stretcher(const WrittenPiece& piece, const Piece& version)
        : piece_(&piece), version_(version) {}

    Stretch operator()(const rostrum_place& place) {
        return {
            bar_at(place.start),
            bar_at(std::clamp(version_.end(), place.start, std::max(place.start, place.end - 1))),
            place.track < 0 ? place.track
                            : static_cast<int>(version_.all_tracks()[place.track].position)};
    }

private:
    std::int64_t bar_at(Tick tick) {
        if (tick < start_ || tick >= end_) {
            bar_ = piece_->bar_at(tick);
            start_ = piece_->start_of(bar_);
            end_ = piece_->start_of(bar_ + 1);
        }
        return bar_;
    }

    const WrittenPiece* piece_;
    Piece version_;
    std::int64_t bar_ = 0;
    Tick start_ = 0;
    Tick end_ = 0;
};

/// Adds up the marks of each bar and track, and keeps each bar's largest sum.
Marks largest_sums(Marks marks) {
    const auto place = [](const Signal::Bar& mark) { return std::pair(mark.index, mark.track); };
    if (!std::ranges::is_sorted(marks, {}, place)) std::ranges::stable_sort(marks, {}, place);
    Marks bars;
    for (auto mark = marks.begin(); mark != marks.end();) {
        Signal::Bar largest{mark->index, 0, ROSTRUM_ALL_TRACKS};
        float in_tracks = 0;
        float most_in_track = 0;
        while (mark != marks.end() && mark->index == largest.index) {
            const int track = mark->track;
            float sum = 0;
            for (; mark != marks.end() && mark->index == largest.index && mark->track == track;
                 ++mark)
                sum += mark->size;
            largest.size = std::max(largest.size, sum);
            if (track == ROSTRUM_ALL_TRACKS) continue;
            in_tracks += sum;
            if (sum > most_in_track) largest.track = track;
            most_in_track = std::max(most_in_track, sum);
        }
        if (most_in_track < 0.6F * in_tracks) largest.track = ROSTRUM_ALL_TRACKS;
        bars.push_back(largest);
    }
    return bars;
}

void add_findings(const registry::MetricHandle& metric, std::size_t column, const Piece& version,
                  const WrittenPiece& piece, int tune, Signals& signals) {
    struct ByRole {
        Marks tune;
        Marks others;
    };
    std::map<std::string, ByRole, std::less<>> by_text;
    Stretcher stretch_of(piece, version);
    metric.find(version, [&](const rostrum_finding& finding) {
        const Stretch stretch = stretch_of(finding.place);
        if (!(finding.size > 0)) return signals.stated.push_back({column, finding.text, stretch});
        auto known = by_text.find(finding.text);
        if (known == by_text.end()) known = by_text.try_emplace(finding.text).first;
        const auto size = static_cast<float>(std::min(finding.size, 1e15));
        Marks& marks = stretch.track == tune ? known->second.tune : known->second.others;
        if (stretch.size() == 1) {
            if (marks.empty() || marks.back().index != stretch.first ||
                marks.back().track != stretch.track)
                marks.push_back({stretch.first, 0, stretch.track});
            marks.back().size += size;
            return;
        }
        // The bars share a size by how much of its place each has.
        const Tick start = finding.place.start;
        const Tick end = finding.place.end;
        for (auto bar = stretch.first; bar <= stretch.last; ++bar) {
            const Tick own =
                std::min(end, piece.start_of(bar + 1)) - std::max(start, piece.start_of(bar));
            marks.push_back({bar, size * static_cast<float>(own) / static_cast<float>(end - start),
                             stretch.track});
        }
    });
    for (auto& [text, marks] : by_text) {
        signals.sized.push_back({column, text, Signal::tune, largest_sums(std::move(marks.tune))});
        signals.sized.push_back(
            {column, text, Signal::other_tracks, largest_sums(std::move(marks.others))});
    }
}

/// How much more each bar surprises than the piece's others. A listener learns from the piece too,
/// so its other bars are counted along with the reference, and what it does again costs little.
Marks surprising_bars(const registry::FittedMetric& metric, std::span<const float> reference_bits,
                      const Piece& version, const WrittenPiece& piece) {
    // The reference weighs as much as so many of the piece's own events in a context.
    constexpr float reference_weight = 12;
    // Nobody hears less, however regular the reference is.
    constexpr float least_bits = 0.5F;
    struct Event {
        std::int64_t bar;
        int track;
        std::uint16_t cell;
        std::uint16_t context;
        /// One over its probability.
        float odds;
    };
    const std::uint32_t symbols = metric.alphabet().symbols;
    const auto located = metric.locate(version);
    std::vector<Event> events(located.size());
    Stretcher stretch_of(piece, version);
    for (std::size_t i = 0; i < events.size(); ++i) {
        const auto& [cell, place] = located[i];
        const Stretch stretch = stretch_of({place.start, place.start, place.track});
        events[i] = {stretch.first, stretch.track, cell,
                     static_cast<std::uint16_t>(cell / symbols)};
    }
    if (!std::ranges::is_sorted(events, {}, &Event::bar))
        std::ranges::stable_sort(events, {}, &Event::bar);
    // Both are all zeros between calls, which is cheaper than clearing them.
    thread_local std::vector<float> in_cell(UINT16_MAX + 1);
    thread_local std::vector<float> in_context(UINT16_MAX + 1);
    const auto count = [](std::span<const Event> some, float times) {
        for (const Event& event : some) {
            in_cell[event.cell] += times;
            in_context[event.context] += times;
        }
    };
    std::vector<std::span<Event>> by_bar;
    for (auto first = events.begin(); first != events.end(); first += std::ssize(by_bar.back()))
        by_bar.emplace_back(first, std::find_if(first, events.end(), [&](const Event& event) {
                                return event.bar != first->bar;
                            }));
    count(events, 1);
    std::vector<float> bits;
    bits.reserve(by_bar.size());
    for (const std::span<Event> bar : by_bar) {
        count(bar, -1);
        // One logarithm serves many events.
        double odds = 1;
        float& sum = bits.emplace_back();
        for (Event& event : bar) {
            const float expected = reference_weight * std::exp2(-reference_bits[event.cell]);
            odds *= event.odds =
                (in_context[event.context] + reference_weight) / (in_cell[event.cell] + expected);
            if (odds > 1e20 || &event == &bar.back())
                sum += std::log2(static_cast<float>(std::exchange(odds, 1)));
        }
        count(bar, 1);
    }
    for (const Event& event : events) in_cell[event.cell] = in_context[event.context] = 0;

    const float total = std::reduce(bits.begin(), bits.end());
    const float usual = by_bar.size() > 1 ? total / static_cast<float>(events.size()) : 0;
    Marks bars;
    for (std::size_t i = 0; const std::span<Event> bar : by_bar) {
        const float excess = bits[i++] - usual * static_cast<float>(bar.size());
        const float size = excess / std::sqrt(static_cast<float>(bar.size() + 1));
        if (size < least_bits) continue;
        bars.push_back({bar.front().bar, size, std::ranges::max(bar, {}, &Event::odds).track});
    }
    return bars;
}

} // namespace

Signals::Signals(const Judge& judge, const WrittenPiece& piece, std::uint64_t family,
                 const std::function<bool(std::size_t column)>& only) {
    if (piece.bars.count() > max_bars) return;
    const Panel& panel = judge.panel();
    const Norms& norms = judge.reference().norms();
    const auto is_asked = [&](std::size_t column) {
        return !(norms.is_free() && panel.columns()[column].counts_bars) && (!only || only(column));
    };
    Versions versions(piece.heard);
    const int tune = piece.heard.tracks().empty()
                         ? INT_MAX
                         : static_cast<int>(melody_by_notes(piece.heard)->position);
    // `find` gets the piece in its own key, since its words are about that.
    for (const auto& [metric, column, ignores_key, hears_given] : panel.plain()) {
        if (is_asked(column))
            add_findings(metric, column, versions.get(true, hears_given), piece, tune, *this);
    }
    for (std::size_t i = 0; i < panel.fitted().size(); ++i) {
        const auto& [metric, column, ignores_key, hears_given] = panel.fitted()[i];
        if (!is_asked(column)) continue;
        add_findings(metric, column, versions.get(true, hears_given), piece, tune, *this);
        if (!norms.knows(column)) continue;
        sized.push_back({column, panel.members()[panel.columns()[column].member].complaint(true),
                         Signal::surprise,
                         surprising_bars(metric, judge.models().bits(i, family),
                                         versions.get(ignores_key, hears_given), piece)});
    }
}

} // namespace rostrum::judge
