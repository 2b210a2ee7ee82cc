#include "corpus/selector.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/music/instruments.hpp>
#include <rostrum/music/top_line.hpp>
#include <support/names.hpp>

#include <charconv>
#include <set>

namespace rostrum::corpus {
namespace {

bool same_letters(std::string_view a, std::string_view b) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::equal(a, b, {}, lower, lower);
}

/// The terms that are not taken for a track's name.
std::vector<std::string> keywords() {
    std::vector<std::string> words{"all", "first", "melody", "drums"};
    words.insert(words.end(), instrument_families.begin(), instrument_families.end());
    return words;
}

std::optional<std::string> name_in(const std::string& term) {
    if (term.starts_with("name:")) return term.substr(5);
    const bool is_index = term.find_first_not_of("0123456789") == std::string::npos;
    if (is_index || term.starts_with("family:") || std::ranges::count(keywords(), term) > 0)
        return std::nullopt;
    return term;
}

/// Marks the tracks that one term chooses.
void choose(std::string_view term, const Piece& piece, std::vector<bool>& chosen) {
    const auto tracks = piece.all_tracks();
    const auto mark = [&](auto holds) {
        bool any = false;
        for (std::size_t i = 0; i < tracks.size(); ++i) {
            if (holds(tracks[i])) chosen[i] = any = true;
        }
        return any;
    };
    const auto mark_name = [&](std::string_view name) {
        return mark([&](const Track& track) { return same_letters(track.name(), name); });
    };
    const auto mark_family = [&](std::string_view family) {
        return mark([&](const Track& track) { return family_of(track) == family; });
    };
    std::uint32_t position = 0;
    if (term == "all") {
        mark([](const Track& track) { return !track.is_drums; });
    } else if (term == "first") {
        mark([&](const Track& track) { return &track == tracks.data() && !track.is_drums; });
    } else if (term == "melody") {
        mark([melody = melody_track(piece)](const Track& track) { return &track == melody; });
    } else if (std::from_chars(term.begin(), term.end(), position).ptr == term.end()) {
        mark([&](const Track& track) { return track.position == position; });
    } else if (term.starts_with("name:")) {
        mark_name(term.substr(5));
    } else if (term.starts_with("family:")) {
        mark_family(term.substr(7));
    } else if (term == "drums" || std::ranges::count(instrument_families, term) > 0) {
        mark_family(term);
    } else {
        mark_name(term);
    }
}

} // namespace

Selector::Selector(std::string_view text) {
    // A name may hold commas of its own.
    terms_ = text.starts_with("name:") && text.find(",name:") == std::string_view::npos
                 ? std::vector{std::string(text)}
                 : split_commas(text);
    std::vector<std::string> families(instrument_families.begin(), instrument_families.end());
    families.emplace_back("drums");
    for (const std::string& term : terms_) {
        if (term.starts_with("family:") && std::ranges::count(families, term.substr(7)) == 0) {
            throw unknown_name("instrument family", term.substr(7), families);
        }
    }
    if (terms_.size() == 1 && terms_[0] == "all") terms_.clear();
}

void Selector::apply(Score& score) const {
    if (terms_.empty()) return;
    const Piece piece = score.view();
    std::vector<bool> chosen(score.tracks.size());
    for (const std::string& term : terms_) choose(term, piece, chosen);
    keep_tracks(score, chosen);
}

void Selector::check_names(std::span<const Corpus> sets) const {
    struct AllFound : std::exception {};
    constexpr std::size_t most_suggestions = 1000;
    std::vector<std::string> missing;
    for (const std::string& term : terms_) {
        if (const auto name = name_in(term)) missing.push_back(*name);
    }
    if (missing.empty()) return;
    std::set<std::string> seen;
    const auto look = [&](const Piece& piece) {
        for (const Track& track : piece.all_tracks()) {
            std::erase_if(missing,
                          [&](const auto& name) { return same_letters(name, track.name()); });
            if (seen.size() < most_suggestions && !track.name().empty()) seen.emplace(track.name());
        }
        if (missing.empty()) throw AllFound();
    };
    try {
        for (const Corpus& set : sets) set.for_each(look);
    } catch (const AllFound&) {
        return;
    }
    std::vector<std::string> valid = keywords();
    valid.insert(valid.end(), seen.begin(), seen.end());
    const std::string advice = unknown_name("track", missing.front(), valid).what();
    throw UsageError("the selector '" + missing.front() + "' matches no track in any piece" +
                     advice.substr(advice.rfind("; did you mean")));
}

} // namespace rostrum::corpus
