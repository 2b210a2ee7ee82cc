#include "corpus/selector.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/music/instruments.hpp>
#include <rostrum/music/top_line.hpp>
#include <support/names.hpp>

#include <boost/algorithm/string/predicate.hpp>

#include <charconv>
#include <set>

namespace rostrum::corpus {

Selector::Selector(std::string_view text) {
    // A name may hold commas of its own.
    const bool is_one_name =
        text.starts_with("name:") && text.find(",name:") == std::string_view::npos;
    for (const std::string& term :
         is_one_name ? std::vector{std::string(text)} : split_commas(text))
        terms_.push_back(parse(term));
    if (terms_.empty()) terms_.push_back(parse("all"));
}

Selector::Term Selector::parse(std::string_view term) {
    using enum Term::Kind;
    if (term == "all") return {all};
    if (term == "first") return {first};
    if (term == "melody") return {melody};
    if (std::uint32_t index = 0; std::from_chars(term.begin(), term.end(), index).ptr == term.end())
        return {position, {}, index};
    if (term.starts_with("name:")) return {name, std::string(term.substr(5))};
    std::vector<std::string> families(instrument_families.begin(), instrument_families.end());
    families.emplace_back("drums");
    const bool says_family = term.starts_with("family:");
    if (says_family) term.remove_prefix(7);
    const bool is_family = std::ranges::count(families, term) > 0;
    if (says_family && !is_family) throw unknown_name("instrument family", term, families);
    return {is_family ? family : name, std::string(term)};
}

std::vector<std::string> Selector::names() const {
    std::vector<std::string> found;
    for (const Term& term : terms_) {
        if (term.kind == Term::Kind::name) found.push_back(term.text);
    }
    return found;
}

std::vector<bool> Selector::choose(const Piece& piece) const {
    const auto tracks = piece.all_tracks();
    std::vector<bool> chosen(tracks.size());
    for (const Term& term : terms_) {
        using enum Term::Kind;
        const Track* tune = term.kind == melody ? melody_track(piece) : nullptr;
        const auto holds = [&](const Track& track) {
            switch (term.kind) {
            case all: return !track.is_drums;
            case first: return &track == tracks.data() && !track.is_drums;
            case melody: return &track == tune;
            case position: return track.position == term.position;
            case family: return family_of(track) == term.text;
            case name: break;
            }
            return boost::iequals(track.name(), term.text);
        };
        for (std::size_t i = 0; i < tracks.size(); ++i) chosen[i] = chosen[i] || holds(tracks[i]);
    }
    return chosen;
}

void Selector::apply(Score& score) const {
    if (terms_.size() == 1 && terms_[0].kind == Term::Kind::all) return;
    keep_tracks(score, choose(score.view()));
}

void Selector::check_names(std::span<const Corpus> sets) const {
    struct AllFound : std::exception {};
    constexpr std::size_t most_suggestions = 1000;
    std::vector<std::string> missing = names();
    if (missing.empty()) return;
    std::set<std::string> seen;
    const auto look = [&](const Piece& piece) {
        for (const Track& track : piece.all_tracks()) {
            std::erase_if(missing,
                          [&](const auto& name) { return boost::iequals(name, track.name()); });
            if (seen.size() < most_suggestions && !track.name().empty()) seen.emplace(track.name());
        }
        if (missing.empty()) throw AllFound();
    };
    try {
        for (const Corpus& set : sets) set.for_each(look);
    } catch (const AllFound&) {
        return;
    }
    std::vector<std::string> valid{"all", "first", "melody", "drums"};
    valid.insert(valid.end(), instrument_families.begin(), instrument_families.end());
    valid.insert(valid.end(), seen.begin(), seen.end());
    const std::string advice = unknown_name("track", missing.front(), valid).what();
    throw UsageError("the selector '" + missing.front() + "' matches no track in any piece" +
                     advice.substr(advice.rfind("; did you mean")));
}

} // namespace rostrum::corpus
