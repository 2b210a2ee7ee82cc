#include "corpus/selector.hpp"

#include <rostrum/music/edit.hpp>
#include <rostrum/music/instruments.hpp>
#include <rostrum/music/top_line.hpp>
#include <support/names.hpp>

#include <charconv>

namespace rostrum::corpus {
namespace {

bool same_letters(std::string_view a, std::string_view b) {
    const auto lower = [](unsigned char letter) { return std::tolower(letter); };
    return std::ranges::equal(a, b, {}, lower, lower);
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
    if (terms_ == std::vector<std::string>{"all"}) terms_.clear();
}

void Selector::apply(Score& score) const {
    if (terms_.empty()) return;
    const Piece piece = score.view();
    std::vector<bool> chosen(score.tracks.size());
    for (const std::string& term : terms_) choose(term, piece, chosen);
    keep_tracks(score, chosen);
}

} // namespace rostrum::corpus
