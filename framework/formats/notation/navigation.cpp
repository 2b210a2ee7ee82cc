#include "formats/notation/navigation.hpp"

#include "formats/limits.hpp"
#include "formats/notation/written_score.hpp"
#include "formats/scanner.hpp"

namespace rostrum::formats::notation {
namespace {

bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> starts) {
    return std::ranges::any_of(starts, [&](auto start) { return text.starts_with(start); });
}

/// Whether `letters` order the jump, and do not just speak of it as "tacet on D.C." does.
bool orders_jump(std::string_view letters, std::string_view name, bool may_stand_alone) {
    const std::size_t found = letters.find(name);
    if (found == std::string_view::npos) return false;
    const std::string_view after = letters.substr(found + name.size());
    const bool names_dance = letters.substr(0, found) == "m" ||
                             starts_with_any(letters, {"men", "minuet", "scherz", "marc"});
    return (found == 0 || names_dance) &&
           (after.empty() ? may_stand_alone
                          : starts_with_any(after, {"al", "sin", "senza", "con", "epoi"}));
}

} // namespace

Passes parse_passes(std::string_view list) {
    Passes passes = every_pass;
    for (Scanner in(list); !in.done();) {
        const auto first = in.number();
        if (!first) {
            in.take();
            continue;
        }
        const int last = in.eat('-') ? in.number().value_or(*first) : *first;
        limits::endings.check(static_cast<std::size_t>(std::max(*first, last)));
        for (int pass = std::max(*first, 1); pass <= last; ++pass) {
            passes |= 1U << (pass - 1);
        }
    }
    return passes;
}

std::optional<Mark> mark_of_words(std::string_view words) {
    constexpr std::size_t longest_instruction = 200;
    if (words.size() > longest_instruction) return std::nullopt;
    std::string letters;
    for (const char c : words) {
        if (is_letter(c)) letters += to_lower(c);
    }
    Scanner heading(trimmed(words.substr(words.starts_with('^') ? 1 : 0)));
    const auto numeral = heading.take_while([](char c) { return c == 'I' || c == 'V'; });
    if (!numeral.empty() && heading.eat('.')) return Mark::heading;
    if (letters.size() < 2) return std::nullopt;
    if (letters == "fine") return Mark::fine;
    if (letters == "tocoda" || letters == "dacoda" || letters == "alcoda") return Mark::to_coda;
    const bool has_dot = words.find('.') != std::string_view::npos; // "D/C" is a chord.
    if (orders_jump(letters, "dc", has_dot) || orders_jump(letters, "dacapo", true)) {
        return Mark::da_capo;
    }
    if (orders_jump(letters, "ds", has_dot) || orders_jump(letters, "dalsegno", true)) {
        return Mark::dal_segno;
    }
    return std::nullopt;
}

void Navigation::add(Mark mark, Label label) {
    switch (mark) {
    case Mark::segno: segno = std::max(segno, label); break;
    case Mark::coda: coda = std::max(coda, label); break;
    case Mark::to_coda: to_coda = std::max(to_coda, label); break;
    case Mark::dal_segno: dal_segno = std::max(dal_segno, label); break;
    case Mark::heading: has_heading = true; break;
    case Mark::fine: fine = true; break;
    case Mark::da_capo: da_capo = true; break;
    }
}

void Navigation::merge(const Navigation& other) {
    for (const auto passes :
         {&Navigation::endings, &Navigation::jump_passes, &Navigation::to_coda_passes}) {
        this->*passes |= other.*passes;
    }
    for (const auto label :
         {&Navigation::segno, &Navigation::coda, &Navigation::to_coda, &Navigation::dal_segno}) {
        this->*label = std::max(this->*label, other.*label);
    }
    for (const auto flag :
         {&Navigation::da_capo, &Navigation::fine, &Navigation::starts_repeat,
          &Navigation::repeats_after_jump, &Navigation::starts_movement, &Navigation::has_heading,
          &Navigation::states_metre, &Navigation::states_tempo}) {
        this->*flag = this->*flag || other.*flag;
    }
    times = std::max(times, other.times);
    barline = std::max(barline, other.barline);
}

void infer_marks(std::span<WrittenBar> bars) {
    bool has_exit = false; // A "to coda" has been passed, and its coda has not.
    bool has_jumped = false;
    for (std::size_t index = 1; index < bars.size(); ++index) {
        Navigation& before = bars[index - 1].marks;
        Navigation& here = bars[index].marks;
        const bool is_final = before.barline == BarlineStyle::final && before.times == 0;
        if ((is_final && (here.states_metre || here.states_tempo)) ||
            (here.has_heading && here.states_metre)) {
            here.starts_movement = true;
        }
        if (here.coda == unnamed && here.to_coda == 0 && !has_exit && !before.jumps())
            before.add(Mark::to_coda);
        has_exit = has_exit || before.to_coda != 0;
        has_jumped = has_exit && (has_jumped || before.jumps());
        if (here.coda != 0 && has_jumped) has_exit = false;
    }
}

} // namespace rostrum::formats::notation
