#include "deep_composer/composer.hpp"

#include "deep_composer/plan.hpp"

#include <rostrum/random.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>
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

/// What a candidate pays, as a share of a code's digits, for each share of its notes by which a
/// variation strays too far, and for having twice or half the notes that the form asks for.
constexpr double variation_cost = 1;
constexpr double activity_cost = 0.3;

} // namespace

void SongOptions::check() const {
    if (choices && (top_k || top_p))
        throw UsageError(
            "choices draws evenly, and top_k and top_p by the odds; give one or the other");
    if (!has_letters()) return;
    // A misspelt word would pass for the letters of a form.
    if (std::ranges::any_of(*form, [](char sign) { return sign >= 'a' && sign <= 'z'; })) {
        throw UsageError(fmt::format(
            "form is '{}', but must be corpus, none, or capital letters such as AABA", *form));
    }
    const std::size_t parts = parse_form(*form).size();
    if (const int length = segments.value_or(usual_segments); std::cmp_greater(2 * parts, length)) {
        throw UsageError(
            fmt::format("form {} needs at least {} segments, not {}", *form, 2 * parts, length));
    }
}

/// One song while it is being written.
class Composer::Draft {
public:
    Draft(const Composer& composer, const SongOptions& options, std::uint64_t seed)
        : composer_(&composer), database_(composer.database_), options_(&options), random_(seed) {}

    Song write() {
        const Course& model = draw_course();
        lay_out(model);
        const Pools& pools = composer_->pools_.at(entry(model.segments.front()).kind);
        const bool has_sections = composer_->codes_->has_sections();
        // Knowing nothing of sections, it starts anywhere.
        const auto& any = pools.sections[beginning].segments;
        song_.push_back(has_sections ? model.segments.front() : any[random_.below(any.size())]);
        for (int position = 1; position < std::ssize(plan_); ++position) {
            const Section section =
                composer_->structure_.section(position, static_cast<int>(plan_.size()));
            const bool closes = (is_closing() || (has_sections && plan_[position].is_cadence)) &&
                                pools.closing.index.size() > 0;
            const SegmentId next = origins_[position] < position ? song_[origins_[position]]
                                   : closes ? retrieve(pools.closing, final_section)
                                            : retrieve(pools.sections.at(section), section);
            taken_.emplace(entry(song_.back()).contour, entry(next).contour);
            song_.push_back(next);
        }
        return {model.tune, song_};
    }

private:
    /// The segments already chosen that the next one meets, wherever the form puts it.
    struct Neighbours {
        std::set<SegmentId> before;
        std::set<SegmentId> after;
    };

    [[nodiscard]] const Entry& entry(SegmentId segment) const {
        return database_->entries()[segment];
    }

    /// Whether the next segment, or a copy of it, ends the song.
    [[nodiscard]] bool is_closing() const {
        return composer_->codes_->has_sections() && origins_.back() == std::ssize(song_);
    }

    /// Any tune; or one of the quarter nearest in length, if it must lend its form to a song of a
    /// set length. The very nearest may be a single tune, and every song would then open alike.
    const Course& draw_course() {
        const std::vector<Course>& courses = database_->courses();
        if (options_->form != "corpus" || !options_->segments)
            return courses[random_.below(courses.size())];
        const auto gap = [&](const Course& course) {
            return std::abs(std::ssize(course.segments) - *options_->segments);
        };
        std::vector<std::ptrdiff_t> gaps(courses.size());
        std::ranges::transform(courses, gaps.begin(), gap);
        const auto widest = gaps.begin() + std::ssize(gaps) / 4;
        std::ranges::nth_element(gaps, widest);
        std::vector<const Course*> nearest;
        for (const Course& course : courses) {
            if (gap(course) <= *widest) nearest.push_back(&course);
        }
        return *nearest[random_.below(nearest.size())];
    }

    void lay_out(const Course& model) {
        const bool is_drawn = options_->form == "corpus";
        const int segments = options_->segments.value_or(
            is_drawn ? std::max(2, static_cast<int>(model.segments.size()))
                     : SongOptions::usual_segments);
        plan_ = is_drawn || options_->has_letters() ? plan_of_tune(*database_, model, segments)
                                                    : Plan(segments);
        if (options_->has_letters()) plan_ = plan_of_letters(parse_form(*options_->form), plan_);
        for (int position = 0; position < segments; ++position) {
            const auto [back, likeness] = plan_[position].repeats;
            origins_.push_back(likeness == Likeness::exact ? origins_[position - back] : position);
        }
        // The opening is no ending, so a song that would close with it closes with a variation.
        if (origins_.back() == 0) origins_.back() = static_cast<int>(origins_.size()) - 1;
    }

    [[nodiscard]] Neighbours neighbours() const {
        const auto next = static_cast<int>(song_.size());
        Neighbours met;
        for (std::size_t position = song_.size(); position < plan_.size(); ++position) {
            if (origins_[position] != next) continue;
            if (origins_[position - 1] < next) met.before.insert(song_[origins_[position - 1]]);
            if (position + 1 < plan_.size() && origins_[position + 1] < next)
                met.after.insert(song_[origins_[position + 1]]);
        }
        return met;
    }

    /// The segment of which the next is a variation, if it is one.
    [[nodiscard]] std::optional<SegmentId> theme() const {
        const int back = plan_[song_.size()].repeats.back;
        return back > 0 ? std::optional(song_[song_.size() - back]) : std::nullopt;
    }

    [[nodiscard]] Objection objection_to(SegmentId segment, const Neighbours& met) const {
        if (std::ranges::any_of(
                met.before,
                [&](SegmentId other) { return database_->is_quotation(other, segment); }) ||
            std::ranges::any_of(met.after, [&](SegmentId other) {
                return database_->is_quotation(segment, other);
            })) {
            return Objection::quotation;
        }
        if (is_closing() && options_->end_on_tonic) {
            const auto melody = database_->melody(segment);
            if (melody.empty() ||
                melody.back().value % 12 != (entry(segment).kind.is_minor ? 9 : 0))
                return Objection::open_ending;
        }
        if (taken_.contains({entry(song_.back()).contour, entry(segment).contour}))
            return Objection::loop;
        const auto is_alike = [&](SegmentId heard) {
            return entry(heard).contour == entry(segment).contour;
        };
        const auto recent =
            std::span(song_).last(std::min<std::size_t>(song_.size(), options_->spacing));
        if (const auto varied = theme();
            std::ranges::any_of(recent, is_alike) || (varied && is_alike(*varied)))
            return Objection::heard_lately;
        return entry(song_.back()).source == entry(segment).source ? Objection::same_source
                                                                   : Objection::none;
    }

    /// The distance across each of its joins, plus that from each earlier segment at half the
    /// weight of the one after it, plus what it misses of the form.
    [[nodiscard]] double cost_of(SegmentId segment, const SectionCodes& codes,
                                 const Neighbours& met) const {
        double cost = 0;
        for (const SegmentId other : met.before)
            cost += distance(codes.forward[other], codes.backward[segment]);
        for (const SegmentId other : met.after)
            cost += distance(codes.forward[segment], codes.backward[other]);
        double weight = 1;
        for (std::size_t back = 2; back <= std::min<std::size_t>(song_.size(), options_->context);
             ++back) {
            weight /= 2;
            cost += weight *
                    distance(codes.forward[song_[song_.size() - back]], codes.backward[segment]);
        }
        const double digits = composer_->codes_->digits;
        if (const auto varied = theme()) {
            const double allowed =
                plan_[song_.size()].repeats.likeness == Likeness::loose ? 0.5 : 0.2;
            cost += variation_cost * digits *
                    std::max(difference(*database_, *varied, segment) - allowed, 0.0);
        }
        if (const auto notes = plan_[song_.size()].notes)
            cost += activity_cost * digits *
                    std::abs(std::log2((entry(segment).notes + 1.0) / (*notes + 1.0)));
        return cost;
    }

    /// The running sums of the candidates' odds, as far as `top_p` reaches.
    [[nodiscard]] std::vector<double> odds_of(std::span<const Candidate> ranked) const {
        std::vector<double> odds;
        for (const Candidate& candidate : ranked)
            odds.push_back(std::exp((ranked.front().cost - candidate.cost) * logit_of_full_match /
                                    composer_->codes_->digits));
        std::partial_sum(odds.begin(), odds.end(), odds.begin());
        odds.erase(std::ranges::lower_bound(odds, options_->top_p.value_or(1) * odds.back()) + 1,
                   odds.end());
        return odds;
    }

    SegmentId retrieve(const Pool& pool, Section section) {
        const SectionCodes& codes = composer_->codes_->of(section);
        const Neighbours met = neighbours();
        const std::uint64_t draw = random_.next();
        const bool by_odds = options_->top_k || options_->top_p;
        const std::size_t choices = !by_odds              ? options_->choices.value_or(3)
                                    : options_->top_k > 0 ? *options_->top_k
                                                          : pool.segments.size();
        // Segments that begin alike have backward codes alike.
        const auto varied = theme();
        const Code query = varied ? codes.backward[*varied] : codes.forward[song_.back()];
        std::vector<Candidate> candidates;
        std::size_t unopposed = 0;
        for (std::size_t count =
                 std::max<std::size_t>(choices, plan_[song_.size()].notes ? 256 : 64);
             unopposed < choices && candidates.size() < pool.segments.size(); count *= 8) {
            candidates.clear();
            for (const Match& match : pool.index.nearest(query, count)) {
                const SegmentId segment = pool.segments[match.index];
                candidates.push_back({objection_to(segment, met), cost_of(segment, codes, met),
                                      mix_seed(draw, segment), segment});
            }
            unopposed = std::ranges::count(candidates, Objection::none, &Candidate::objection);
        }
        std::ranges::sort(candidates);
        const auto equals =
            std::ranges::count(candidates, candidates.front().objection, &Candidate::objection);
        const auto best = std::span(candidates).first(std::min<std::size_t>(choices, equals));
        if (!by_odds) return best[random_.below(best.size())].segment;
        const std::vector<double> odds = odds_of(best);
        return best[std::ranges::lower_bound(odds, random_.uniform() * odds.back()) - odds.begin()]
            .segment;
    }

    const Composer* composer_;
    const Database* database_;
    const SongOptions* options_;
    Random random_;
    Plan plan_;
    std::vector<int> origins_; ///< For each position, the first that has the very same segment
    std::vector<SegmentId> song_;
    std::set<std::pair<std::uint32_t, std::uint32_t>> taken_;
};

Composer::Composer(const Database& database, const Codes& codes, const Structure& structure)
    : database_(&database), codes_(&codes), structure_(structure) {
    std::map<Kind, unsigned> groups_of_kind;
    for (const Entry& entry : database.entries()) groups_of_kind[entry.kind] |= entry.playable;
    for (SegmentId id = 0; id < database.entries().size(); ++id) {
        const Entry& entry = database.entries()[id];
        if (entry.playable == 0) continue;
        Pools& pools = pools_[entry.kind];
        const auto add_to = [&](Pool& pool, Section section) {
            pool.segments.push_back(id);
            pool.index.add(codes.of(section).backward[id]);
        };
        // A section that no tune reaches, as when all are short, draws on every segment.
        const unsigned groups =
            codes.has_sections() ? entry.playable | ~groups_of_kind[entry.kind] : ~0U;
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
