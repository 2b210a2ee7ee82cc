#include "kit/tokenisers/repertoire.hpp"

#include "kit/sampling/sharpen.hpp"
#include "kit/tokens/pitch_counts.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <limits>

namespace rostrum::generators::tune {
namespace {

using Slot = Parser::Slot;
constexpr int section_bars = 8;

int rhythm_of(int start, int length) {
    return (start % steps_per_quarter * longest_length) + length - 1;
}

class TuneGuide final : public Guide {
public:
    TuneGuide(std::shared_ptr<const Repertoire::Idiom> idiom, int steps_per_bar,
              std::size_t prefix_length)
        : idiom_(std::move(idiom)), parser_(steps_per_bar), prefix_length_(prefix_length) {}

    [[nodiscard]] std::unique_ptr<Guide> clone() const override {
        return std::make_unique<TuneGuide>(*this);
    }

    void forbid(std::span<float> logits) const override {
        for (Token token = 0; token < std::ssize(logits); ++token) {
            if (!allows(token)) logits[token] = -std::numeric_limits<float>::infinity();
        }
        sharpen(logits.first(first_length).subspan(first_pitch), 1.2F);
    }

    bool accept(Token token) override {
        if (position_++ >= prefix_length_ && is_pitch(token)) has_new_note_ = true;
        parser_.accept(token);
        return parser_.slot() != Slot::end;
    }

private:
    [[nodiscard]] const Event& latest_event() const {
        const std::vector<Bar>& bars = parser_.tune().bars;
        return (bars.back().empty() ? bars.end()[-2] : bars.back()).back();
    }

    [[nodiscard]] bool allows(Token token) const {
        const Event& event = parser_.event();
        const int left = parser_.steps_per_bar() - event.start;
        if (parser_.slot() == Slot::final)
            return token >= first_final && token < rest && idiom_->counts[token] > 0;
        if (parser_.slot() == Slot::pitch) {
            if (idiom_->counts[token] == 0) return false;
            // A primer's last note is not held on, and a new note comes before the next barline.
            if (token == tie) return has_new_note_ && latest_event().pitch != rest;
            return token == rest ? has_new_note_ || event.length < left : is_pitch(token);
        }
        if (is_length(token)) {
            const int length = length_of(token);
            // One length must be open in any metre: the one that reaches the next quarter.
            return length ==
                       std::min(left, steps_per_quarter - (event.start % steps_per_quarter)) ||
                   (length <= left && idiom_->rhythms[rhythm_of(event.start, length)]);
        }
        return token >= no_chord && idiom_->counts[token] > 0 && parser_.slot() == Slot::event &&
               parser_.tune().plan.has_chords;
    }

    std::shared_ptr<const Repertoire::Idiom> idiom_;
    Parser parser_;
    std::size_t prefix_length_;
    std::size_t position_ = 0;
    bool has_new_note_ = false;
};

Form without_upbeat(const Plan& plan) {
    if (!plan.has_upbeat || plan.form.size() == 1) return plan.form;
    Form form(plan.form.begin() + 1, plan.form.end());
    for (int index = 0; FormBar& bar : form) {
        if (bar.back > index++) bar = {};
    }
    return form;
}

/// Adds `model` to a form, as often and as far as `bars` takes. A bar that was not meant to be the
/// last is left to the network, which can make it an ending.
void fill(Form& form, const Form& model, int bars) {
    std::size_t added = 0;
    while (std::ssize(form) < bars) form.push_back(model[added++ % model.size()]);
    if (added % model.size() != 0) form.back() = {};
}

/// The commonest final of the tunes in a mode. A rarer one belongs to its own tune's notes.
int usual_final(std::span<const Repertoire::Pattern> patterns, bool is_minor) {
    // The other mode's tunes only break a tie.
    std::array<std::pair<int, int>, 12> votes{};
    for (const auto& [style, plan] : patterns) {
        auto& [own, other] = votes.at(plan.final.value_or(0));
        ++(plan.is_minor == is_minor ? own : other);
    }
    return static_cast<int>(std::ranges::max_element(votes) - votes.begin());
}

/// Whether at least four fifths of the bars after the first `known` go back to those.
bool adds_little(const Form& form, int known) {
    std::vector<bool> goes_back(form.size(), true);
    for (int index = known; index < std::ssize(form); ++index) {
        goes_back[index] =
            form[index].likeness > Likeness::loose && goes_back[index - form[index].back];
    }
    return 5 * std::ranges::count(goes_back, false) <=
           std::max<std::ptrdiff_t>(std::ssize(form) - known, 0);
}

/// The user's form, over `bars` bars or else eight to a section.
Form users_form(const std::string& letters, int bars, const Form& model) {
    const std::vector<FormSection> sections = parse_form(letters);
    if (sections.size() > 512) throw UsageError("form has over 512 sections");
    Form form = spell_out(
        sections, bars > 0 ? bars : section_bars * static_cast<int>(sections.size()), model);
    if (std::ranges::max(form, {}, &FormBar::back).back > FormBar::farthest) {
        throw UsageError(fmt::format("a section of form {} would come back after over {} bars",
                                     letters, FormBar::farthest));
    }
    return form;
}

} // namespace

Value Repertoire::store(std::span<const PackedSequence> train, int vocabulary) {
    constexpr std::size_t most_patterns = 2000;
    // A part of a tune that changes its metre is no model for a whole one.
    const bool has_whole =
        std::ranges::any_of(train, [](const auto& each) { return each.setting.is_whole; });
    Idiom idiom{.counts = std::vector<double>(vocabulary), .rhythms = {}};
    std::vector<Style> styles;
    std::vector<Backing> backings;
    Value state = Value::object();
    for (std::size_t seen = 0; const auto& [tokens, setting] : train) {
        Parser parser(setting.style.steps_per_bar(steps_per_quarter));
        for (const Token token : tokens) {
            ++idiom.counts[token];
            if (is_length(token))
                idiom.rhythms.set(rhythm_of(parser.event().start, length_of(token)));
            parser.accept(token);
        }
        if (setting.backing) backings.push_back(*setting.backing);
        if ((setting.is_whole || !has_whole) && seen++ % (train.size() / most_patterns + 1) == 0) {
            styles.push_back(setting.style);
            state["kinds"].push_back(parser.tune().plan.kind());
            state["finals"].push_back(parser.tune().plan.final.value_or(0));
            state["forms"].push_back(store_form(parser.tune().plan.form));
        }
    }
    state["styles"] = store_styles(styles);
    state["counts"] = idiom.counts;
    for (std::size_t rhythm = 0; rhythm < idiom.rhythms.size(); ++rhythm) {
        if (idiom.rhythms[rhythm]) state["rhythms"].push_back(rhythm);
    }
    std::ranges::stable_sort(backings, {}, &Backing::lowest_root);
    const Backing usual = backings.empty() ? Backing{} : backings[backings.size() / 2];
    state["backing"] = Value::object({{"lowest_root", usual.lowest_root},
                                      {"program", usual.program},
                                      {"velocity", usual.velocity},
                                      {"chord_symbols", usual.is_chord_symbols}});
    return state;
}

Repertoire::Repertoire(const Value& state, int vocabulary) {
    const StateField stored(state);
    const std::vector<Style> styles = load_grid_styles(stored["styles"], steps_per_quarter);
    const std::vector<int> kinds = stored["kinds"].integers(0, first_plan - 1);
    const std::vector<StateField> forms = stored["forms"].items();
    const std::vector<int> finals = stored["finals"].integers(0, 11);
    if (finals.size() != styles.size()) stored["finals"].reject("as many as the styles");
    if (kinds.size() != styles.size()) stored["kinds"].reject("as many as the styles");
    if (forms.size() != styles.size()) stored["forms"].reject("as many as the styles");
    for (std::size_t index = 0; index < styles.size(); ++index) {
        patterns_.push_back(
            {styles[index], {.form = load_form(forms[index]), .final = finals[index]}});
        patterns_.back().plan.set_kind(kinds[index]);
    }

    Idiom idiom{.counts = stored["counts"].numbers(0, 1e15), .rhythms = {}};
    if (std::ssize(idiom.counts) != vocabulary ||
        std::ranges::max(std::span(idiom.counts).first(rest).subspan(first_final)) == 0 ||
        std::ranges::max(std::span(idiom.counts).first(first_length).subspan(first_pitch)) == 0) {
        stored["counts"].reject("one for each token, with some finals and pitches");
    }
    for (const int rhythm : stored["rhythms"].integers(0, (steps_per_quarter * longest_length) - 1))
        idiom.rhythms.set(rhythm);
    idiom_ = std::make_shared<const Idiom>(std::move(idiom));

    const StateField backing = stored["backing"];
    backing_ = {.lowest_root = backing["lowest_root"].integer(0, 96),
                .program = backing["program"].integer(0, 127),
                .velocity = backing["velocity"].integer(0, 127),
                .is_chord_symbols = backing["chord_symbols"].boolean()};
}

const Repertoire::Pattern& Repertoire::choose(int bars, const Pattern* primer,
                                              Random& random) const {
    std::vector<const Pattern*> pool;
    pool.reserve(patterns_.size());
    for (const Pattern& pattern : patterns_) pool.push_back(&pattern);
    const auto prefer = [&](const auto& suits) {
        if (std::ranges::any_of(pool, suits)) std::erase_if(pool, std::not_fn(suits));
    };
    if (primer != nullptr) {
        prefer([&](const Pattern* each) {
            return each->style.numerator == primer->style.numerator &&
                   each->style.denominator == primer->style.denominator;
        });
        prefer(
            [&](const Pattern* each) { return each->plan.has_upbeat == primer->plan.has_upbeat; });
        prefer([&](const Pattern* each) { return each->plan.is_minor == primer->plan.is_minor; });
        prefer([&](const Pattern* each) { return each->style.bars >= primer->style.bars + 4; });
    }
    // Few tunes are very long, and a set of pieces should not all take their keys and metres.
    constexpr int usual_bars = 4 * section_bars;
    prefer([&](const Pattern* each) { return each->style.bars >= std::min(bars, usual_bars); });
    return *pool[random.below(pool.size())];
}

Repertoire::Pattern Repertoire::draw(const Brief& brief, const Pattern* primer,
                                     Random& random) const {
    const int known = primer != nullptr ? primer->style.bars : 0;
    const int wanted = brief.bars > 0 ? known + brief.bars : 0;
    const Pattern& model = choose(wanted, primer, random);
    Pattern made = primer != nullptr ? *primer : model;
    // The network chooses the final, unless a primer's notes must follow it.
    made.plan.final.reset();
    if (primer != nullptr) made.plan.final = usual_final(patterns_, primer->plan.is_minor);
    if (primer == nullptr && wanted == 0 && brief.form.empty()) return made;

    made.plan.has_upbeat = primer != nullptr && primer->plan.has_upbeat;
    const int upbeat = made.plan.has_upbeat ? 1 : 0;
    const Form body = without_upbeat(model.plan);
    const auto body_bars = static_cast<int>(body.size());
    Form form(upbeat);
    if (brief.form.empty()) {
        fill(form, body, wanted > 0 ? wanted : upbeat + body_bars);
        // A continuation that would only say the primer again becomes a new strain.
        if (known > 0 && adds_little(form, known)) {
            form.resize(known);
            fill(form, body, wanted > 0 ? wanted : known + body_bars);
        }
    } else {
        for (const FormBar& bar : users_form(brief.form, wanted - upbeat, body))
            form.push_back(bar);
        if (std::ssize(form) <= known) {
            throw UsageError(
                fmt::format("a primer of {} bars leaves no room in form {}; set `bars` too", known,
                            brief.form));
        }
    }
    // Another bar that ends a phrase would hold the upbeat to the next.
    if (upbeat > 0 && form.back().likeness == Likeness::exact)
        form.back().likeness = Likeness::close;
    if (primer != nullptr) std::ranges::copy(primer->plan.form, form.begin());
    made.style.bars = static_cast<int>(form.size());
    made.plan.form = std::move(form);
    return made;
}

int Repertoire::shift_for(std::span<const StepNote> melody, int to_c) const {
    PitchCounts pitches;
    for (Token token = first_pitch; is_pitch(token); ++token)
        pitches.add(pitch_of(token), idiom_->counts[token]);
    return pitches.likeliest_shift(melody, to_c);
}

std::shared_ptr<const Guide> Repertoire::guide(const Style& style,
                                               std::size_t prefix_length) const {
    return std::make_shared<const TuneGuide>(idiom_, style.steps_per_bar(steps_per_quarter),
                                             prefix_length);
}

} // namespace rostrum::generators::tune
