#include "judge/findings/finder.hpp"

#include <rostrum/music/excerpt.hpp>

#include <set>

namespace rostrum::judge {
namespace {

struct Fault {
    std::size_t column;
    std::string text;
    Stretch stretch;
    double severity;
};

/// Joins neighbouring bars, worst first. Each bar is named once, whatever else is said of it.
std::vector<Fault> faults_among(std::vector<Suspect> suspects, float threshold) {
    constexpr std::int64_t short_span = 3;
    constexpr float joining_share = 0.6F;
    std::vector<Suspect*> worst;
    for (Suspect& suspect : suspects) {
        if (suspect.evidence >= threshold) worst.push_back(&suspect);
    }
    std::ranges::stable_sort(worst, std::greater(), &Suspect::evidence);
    std::vector<Fault> faults;
    for (Suspect* seed : worst) {
        if (seed->evidence == 0) continue;
        const float evidence = std::exchange(seed->evidence, 0);
        Stretch stretch{seed->bar, seed->bar, seed->track};
        for (const int step : {-1, 1}) {
            std::int64_t& edge = step < 0 ? stretch.first : stretch.last;
            for (auto at = seed - suspects.data() + step;
                 at >= 0 && at < std::ssize(suspects) && suspects[at].bar == edge + step;
                 at += step) {
                Suspect& next = suspects[at];
                const bool goes_on =
                    next.evidence >= threshold && next.signal->text == seed->signal->text;
                if (next.evidence < joining_share * evidence ||
                    (stretch.size() >= short_span && !goes_on)) {
                    // A fault also makes the notes beside it surprising.
                    if (next.signal->source == Signal::surprise && stretch.size() < short_span)
                        next.evidence = 0;
                    break;
                }
                next.evidence = 0;
                edge += step;
                if (next.track != stretch.track) stretch.track = ROSTRUM_ALL_TRACKS;
            }
        }
        faults.push_back({seed->signal->column, seed->signal->text, stretch, evidence / threshold});
    }
    return faults;
}

/// Joins those of one text and track that touch. The more that are joined, the worse it is.
std::vector<Fault> joined(std::vector<StatedFault> stated) {
    constexpr std::size_t most_listed = 50;
    const auto kind = [](const auto& fault) {
        return std::tie(fault.column, fault.text, fault.stretch.track);
    };
    std::ranges::sort(stated, {}, [&](const StatedFault& fault) {
        return std::tuple_cat(kind(fault), std::tie(fault.stretch.first, fault.stretch.last));
    });
    std::vector<Fault> faults;
    for (StatedFault& fault : stated) {
        if (faults.empty() || kind(faults.back()) != kind(fault) ||
            fault.stretch.first > faults.back().stretch.last + 1)
            faults.push_back({fault.column, std::move(fault.text), fault.stretch, 0});
        faults.back().stretch.last = std::max(faults.back().stretch.last, fault.stretch.last);
        ++faults.back().severity;
    }
    for (Fault& fault : faults) fault.severity = 2 + std::log2(fault.severity) / 4;
    std::ranges::stable_sort(faults, std::greater(), &Fault::severity);
    faults.resize(std::min(faults.size(), most_listed));
    return faults;
}

/// The evidence that real pieces reach three times in five pieces.
float threshold_for(const Rarity& rarity, std::span<const Signals> real) {
    // Even if real music is faultless, a bar must stand out by this much.
    constexpr float least = 3;
    std::vector<float> peaks;
    for (const Signals& piece : real) {
        for (const Fault& fault : faults_among(rarity.suspects(piece), least))
            peaks.push_back(static_cast<float>(fault.severity) * least);
    }
    const std::size_t allowed = real.size() * 3 / 5;
    if (peaks.size() <= allowed) return least;
    std::ranges::sort(peaks, std::greater());
    // Bars that repeat have equal evidence, and must not all pass.
    return 1.001F * peaks[allowed];
}

std::vector<float> limits_for(const Baseline& reference) {
    constexpr float least = 3;
    constexpr std::size_t most_rows = 500;
    const Norms& norms = reference.norms();
    const auto& rows = reference.rows().all;
    const std::size_t count = std::min(rows.size(), most_rows);
    std::vector<std::vector<float>> sizes(norms.width());
    std::vector<float> own(norms.width());
    for (const Row& row : std::span(rows).first(count)) {
        norms.deviations(*row.seen, own);
        for (std::size_t i = 0; i < own.size(); ++i) {
            if (std::abs(own[i]) > least) sizes[i].push_back(std::abs(own[i]));
        }
    }
    std::vector<float> limits;
    for (std::vector<float>& large : sizes) {
        // One real piece in a hundred may lie beyond a limit.
        std::ranges::sort(large, std::greater());
        limits.push_back(std::max(large.size() > count / 100 ? large[count / 100] : least,
                                  norms.tolerance(limits.size()) + 1));
    }
    return limits;
}

/// Adds the metrics in which the piece as a whole lies far from real music, each text once.
void add_lasting_faults(const Judge& judge, const WrittenPiece& piece, const HeardPiece& heard,
                        const Norms& norms, std::span<const float> limits,
                        std::vector<Fault>& faults) {
    const std::vector<float> deviations = deviations_of(heard, norms);
    const auto excess = [&](std::size_t column) {
        return std::abs(deviations[column]) / limits[column];
    };
    std::vector<std::size_t> columns;
    for (std::size_t i = 0; i < deviations.size(); ++i) {
        if (excess(i) > 1) columns.push_back(i);
    }
    if (columns.empty()) return;
    std::ranges::stable_sort(columns, std::greater(), excess);
    // One bad bar can move a mean, so the halves are heard apart.
    const Stretch whole = piece.whole();
    const std::int64_t middle = whole.first + whole.size() / 2;
    const std::array halves{Stretch{whole.first, middle - 1}, Stretch{middle, whole.last}};
    std::array<std::vector<float>, 2> in_half;
    for (std::size_t i = 0; i < halves.size(); ++i)
        in_half[i] = deviations_in(judge, piece, halves[i], heard.excerpts.front().family, norms);
    const std::vector<Fault> local = faults;
    std::set<std::string> said;
    for (const std::size_t column : columns) {
        const auto shows = [&](std::size_t half) {
            return in_half[half][column] / deviations[column] > 0.5F;
        };
        const bool is_in_one = shows(0) != shows(1);
        const Stretch stretch = is_in_one ? halves[shows(0) ? 0 : 1] : whole;
        if (is_in_one && std::ranges::any_of(local, [&](const Fault& fault) {
                return fault.stretch.last >= stretch.first && fault.stretch.first <= stretch.last;
            }))
            continue;
        const Panel& panel = judge.panel();
        std::string text =
            panel.members()[panel.columns()[column].member].complaint(deviations[column] > 0);
        if (said.insert(text).second)
            faults.push_back({column, std::move(text), stretch, std::pow(excess(column), 2)});
    }
}

} // namespace

std::vector<float> deviations_of(const HeardPiece& heard, const Norms& norms) {
    std::vector<float> means(norms.width());
    std::vector<float> own(norms.width());
    for (const Observation& excerpt : heard.excerpts) {
        norms.deviations(excerpt, own);
        for (std::size_t i = 0; i < own.size(); ++i)
            means[i] += own[i] / static_cast<float>(heard.excerpts.size());
    }
    return means;
}

std::vector<float> deviations_in(const Judge& judge, const WrittenPiece& piece,
                                 const Stretch& stretch, std::uint64_t family, const Norms& norms) {
    std::vector<float> deviations(norms.width());
    Score excerpt;
    cut_excerpt(piece.heard, piece.start_of(stretch.first), piece.start_of(stretch.last + 1),
                excerpt);
    if (excerpt.notes.empty()) return deviations;
    Observation seen = judge.panel().observe(excerpt.view());
    seen.family = family;
    judge.models().complete(seen);
    norms.deviations(seen, deviations);
    return deviations;
}

std::vector<std::size_t> Finder::sample_of(const Baseline& reference) {
    constexpr std::size_t fewest = 24;
    constexpr std::size_t most = 100;
    constexpr double enough_quarters = 6'000;
    std::vector<std::size_t> pieces;
    double quarters = 0;
    // The rows come in a random order. Where there are enough units, each gives one piece.
    const bool has_many_units = reference.rows().units >= fewest;
    std::size_t last_unit = SIZE_MAX;
    for (const Row& row : reference.rows().all) {
        if (pieces.size() == most || (pieces.size() >= fewest && quarters >= enough_quarters))
            break;
        if (std::exchange(last_unit, row.unit) == row.unit && has_many_units) continue;
        pieces.push_back(row.piece);
        quarters += row.seen->quarters;
    }
    return pieces;
}

Finder::Finder(const Judge& judge, std::span<const Signals> real)
    : judge_(&judge), rarity_(real), threshold_(threshold_for(rarity_, real)),
      limits_(limits_for(judge.reference())) {}

std::vector<results::Finding> Finder::find(const WrittenPiece& piece, const HeardPiece& heard,
                                           const Norms& norms) const {
    constexpr std::size_t most_weighed = 8;
    if (heard.excerpts.empty()) return {};
    Signals signals(*judge_, piece, heard.excerpts.front().family);
    std::vector<Fault> faults = faults_among(rarity_.suspects(signals), threshold_);
    add_lasting_faults(*judge_, piece, heard, norms, limits_, faults);
    std::ranges::stable_sort(faults, std::greater(), &Fault::severity);
    faults.resize(std::min(faults.size(), most_weighed));
    std::ranges::move(joined(std::move(signals.stated)), std::back_inserter(faults));
    std::ranges::stable_sort(faults, std::greater(), &Fault::severity);
    const Panel& panel = judge_->panel();
    std::vector<results::Finding> findings;
    for (Fault& fault : faults) {
        const Column& column = panel.columns()[fault.column];
        findings.push_back({piece.locate(fault.stretch), panel.aspects()[column.aspect],
                            std::move(fault.text), panel.members()[column.member].label,
                            std::round(100 * fault.severity) / 100});
    }
    return findings;
}

} // namespace rostrum::judge
