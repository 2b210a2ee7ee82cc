#include "deep_composer/composer.hpp"

#include <rostrum/random.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <span>

namespace rostrum::generators::composer {
namespace {

/// Reasons to pass over a segment, the worst last. They are waived, in this order, only if nothing
/// else is left.
enum class Objection : std::uint8_t {
    none,
    same_source,
    heard_lately,
    loop,
    open_ending,
    quotation
};

struct Candidate {
    Objection objection = Objection::none;
    double cost = 0;
    std::uint64_t lot = 0; ///< Breaks ties
    SegmentId segment = 0;

    auto operator<=>(const Candidate&) const = default;
};

bool ends_on_tonic(const Segment& segment) {
    return !segment.melody.empty() &&
           segment.melody.back().value % 12 == (segment.kind.is_minor ? 9 : 0);
}

/// For each position, the earlier one that it repeats. A part that comes back gets a new last
/// segment, to lead on.
std::vector<std::optional<int>> repeats_of(const SongOptions& options) {
    std::vector<std::optional<int>> repeats(static_cast<std::size_t>(options.segments));
    const auto start = [&](std::size_t part) {
        return static_cast<int>(part * repeats.size() / options.form.size());
    };
    for (std::size_t part = 0; part < options.form.size(); ++part) {
        const std::size_t first = options.form.find(options.form[part]);
        if (first == part) continue;
        const int length = std::min(start(part + 1) - start(part), start(first + 1) - start(first));
        for (int offset = 0; offset < length - 1; ++offset)
            repeats[start(part) + offset] = start(first) + offset;
    }
    return repeats;
}

} // namespace

void SongOptions::check() const {
    if (!std::ranges::all_of(form, [](char part) { return part >= 'A' && part <= 'Z'; })) {
        throw UsageError(
            fmt::format("form is '{}', but must be capital letters, such as AABA", form));
    }
    if (2 * std::ssize(form) > segments) {
        throw UsageError(fmt::format("form {} needs at least {} segments, not {}", form,
                                     2 * form.size(), segments));
    }
}

/// One song while it is being written.
class Composer::Draft {
public:
    Draft(const Composer& composer, const SongOptions& options, std::uint64_t seed)
        : composer_(&composer), options_(&options), random_(seed), repeats_(repeats_of(options)) {}

    Song write() {
        const Opening opening = open();
        const Pools& pools = composer_->pools_.at(entry(opening.segment).segment.kind);
        song_.push_back(opening.segment);
        for (int position = 1; position < options_->segments; ++position) {
            const Section section = composer_->structure_.section(position, options_->segments);
            const bool closes = is_closing() && pools.closing.index.size() > 0;
            const std::optional<int> repeat = repeats_[position];
            const SegmentId next =
                repeat ? song_[*repeat]
                       : retrieve(closes ? pools.closing : pools.sections.at(section), section);
            taken_.emplace(entry(song_.back()).contour, entry(next).contour);
            song_.push_back(next);
        }
        return {opening.tune, song_};
    }

private:
    [[nodiscard]] const Entry& entry(SegmentId segment) const {
        return composer_->database_->entries()[segment];
    }

    [[nodiscard]] bool is_closing() const {
        return composer_->codes_->has_sections() && std::ssize(song_) == options_->segments - 1;
    }

    /// A tune's opening; or, knowing nothing of sections, any segment of that kind.
    Opening open() {
        const auto& openings = composer_->database_->openings();
        const Opening opening = openings[random_.below(openings.size())];
        if (composer_->codes_->has_sections()) return opening;
        const auto& any =
            composer_->pools_.at(entry(opening.segment).segment.kind).sections[beginning].segments;
        return {any[random_.below(any.size())], opening.tune};
    }

    /// The start of a returning theme, if the next segment must lead into one.
    [[nodiscard]] std::optional<SegmentId> theme_ahead() const {
        const std::optional<int> repeat =
            song_.size() + 1 < repeats_.size() ? repeats_[song_.size() + 1] : std::nullopt;
        return repeat ? std::optional(song_[*repeat]) : std::nullopt;
    }

    [[nodiscard]] Objection objection_to(SegmentId segment) const {
        const Database& database = *composer_->database_;
        const auto theme = theme_ahead();
        if (database.is_quotation(song_.back(), segment) ||
            (theme && database.is_quotation(segment, *theme))) {
            return Objection::quotation;
        }
        if (is_closing() && options_->end_on_tonic && !ends_on_tonic(entry(segment).segment))
            return Objection::open_ending;
        if (taken_.contains({entry(song_.back()).contour, entry(segment).contour}))
            return Objection::loop;
        const auto recent =
            std::span(song_).last(std::min<std::size_t>(song_.size(), options_->spacing));
        if (std::ranges::any_of(recent, [&](SegmentId heard) {
                return entry(heard).contour == entry(segment).contour;
            })) {
            return Objection::heard_lately;
        }
        return entry(song_.back()).source == entry(segment).source ? Objection::same_source
                                                                   : Objection::none;
    }

    /// The distance from the last segment, plus that from each earlier one at half the weight of
    /// the one after it.
    [[nodiscard]] double cost_of(SegmentId segment, const SectionCodes& codes) const {
        const auto theme = theme_ahead();
        double cost = theme ? distance(codes.forward[segment], codes.backward[*theme]) : 0;
        double weight = 1;
        for (std::size_t back = 1; back <= std::min<std::size_t>(song_.size(), options_->context);
             ++back) {
            cost += weight *
                    distance(codes.forward[song_[song_.size() - back]], codes.backward[segment]);
            weight /= 2;
        }
        return cost;
    }

    SegmentId retrieve(const Pool& pool, Section section) {
        const SectionCodes& codes = composer_->codes_->of(section);
        const std::uint64_t draw = random_.next();
        const auto choices = static_cast<std::size_t>(options_->choices);
        std::vector<Candidate> candidates;
        std::size_t unopposed = 0;
        for (std::size_t count = 64;
             unopposed < choices && candidates.size() < pool.segments.size(); count *= 8) {
            candidates.clear();
            for (const Match& match : pool.index.nearest(codes.forward[song_.back()], count)) {
                const SegmentId segment = pool.segments[match.index];
                candidates.push_back({objection_to(segment), cost_of(segment, codes),
                                      mix_seed(draw, segment), segment});
            }
            unopposed = std::ranges::count(candidates, Objection::none, &Candidate::objection);
        }
        std::ranges::sort(candidates);
        const auto equals =
            std::ranges::count(candidates, candidates.front().objection, &Candidate::objection);
        return candidates[random_.below(std::min<std::size_t>(choices, equals))].segment;
    }

    const Composer* composer_;
    const SongOptions* options_;
    Random random_;
    std::vector<std::optional<int>> repeats_;
    std::vector<SegmentId> song_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> taken_;
};

Composer::Composer(const Database& database, const Codes& codes, const Structure& structure)
    : database_(&database), codes_(&codes), structure_(structure) {
    std::map<Kind, unsigned> groups_of_kind;
    for (const Entry& entry : database.entries())
        groups_of_kind[entry.segment.kind] |= entry.playable;
    for (SegmentId id = 0; id < database.entries().size(); ++id) {
        const Entry& entry = database.entries()[id];
        if (entry.playable == 0) continue;
        Pools& pools = pools_[entry.segment.kind];
        const auto add_to = [&](Pool& pool, Section section) {
            pool.segments.push_back(id);
            pool.index.add(codes.of(section).backward[id]);
        };
        // A section that no tune reaches, as when all are short, draws on every segment.
        const unsigned groups =
            codes.has_sections() ? entry.playable | ~groups_of_kind[entry.segment.kind] : ~0U;
        for (const Section section : sections) {
            if ((groups >> section & 1U) != 0) add_to(pools.sections.at(section), section);
        }
        if (entry.closes) add_to(pools.closing, final_section);
    }
}

Song Composer::compose(const SongOptions& options, std::uint64_t seed) const {
    return Draft(*this, options, seed).write();
}

} // namespace rostrum::generators::composer
