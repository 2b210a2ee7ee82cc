#include "musegan/ensemble.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <array>
#include <cctype>

namespace rostrum::generators::musegan {
namespace {

struct Family {
    std::string_view name;
    int program;
};
constexpr std::array<Family, 5> families{
    {{"drums", 0}, {"piano", 0}, {"guitar", 25}, {"bass", 33}, {"strings", 48}}};

const Family* family_named(std::string_view name) {
    const auto* found = std::ranges::find(families, name, &Family::name);
    return found == families.end() ? nullptr : found;
}

/// Organs join the piano, and whatever else has a pitch joins the strings. Empty for percussion and
/// sound effects.
std::string_view merged_family(const Track& track) {
    if (track.is_drums != 0) return "drums";
    switch (track.program / 8) {
    case 0:
    case 2: return "piano";
    case 3: return "guitar";
    case 4: return "bass";
    case 14:
    case 15: return "";
    default: return "strings";
    }
}

/// Drops letter case, and the padding that sequencers leave in names.
std::string folded(std::string_view name) {
    std::string text(name.substr(0, name.find_last_not_of(' ') + 1));
    text.erase(0, text.find_first_not_of(' '));
    for (char& letter : text)
        letter = static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
    return text;
}

std::string commonest(const std::map<std::string, std::size_t>& counts) {
    constexpr std::size_t most_listed = 12;
    std::vector<std::pair<std::string, std::size_t>> sorted(counts.begin(), counts.end());
    std::ranges::stable_sort(sorted, std::greater{}, &std::pair<std::string, std::size_t>::second);
    std::vector<std::string> listed;
    for (const auto& [name, count] :
         std::span(sorted).first(std::min(most_listed, sorted.size()))) {
        listed.push_back(fmt::format("{} ({})", name, count));
    }
    if (sorted.size() > most_listed)
        listed.push_back(fmt::format("{} more", sorted.size() - most_listed));
    return listed.empty() ? "none" : fmt::format("{}", fmt::join(listed, ", "));
}

} // namespace

Ensemble::Ensemble(std::vector<std::string> names)
    : names_(std::move(names)),
      is_by_family_(std::ranges::all_of(
          names_, [](const std::string& name) { return family_named(name) != nullptr; })) {
    if (names_.empty() || names_.size() > max_tracks) {
        throw UsageError(
            fmt::format("tracks must name 1 to {} tracks, not {}", max_tracks, names_.size()));
    }
    for (int index = 0; const std::string& name : names_) {
        if (find(name) != index++) throw UsageError(fmt::format("tracks names '{}' twice", name));
    }
}

std::optional<int> Ensemble::find(std::string_view name) const {
    const auto found = std::ranges::find(names_, folded(name), folded);
    return found == names_.end() ? std::nullopt
                                 : std::optional(static_cast<int>(found - names_.begin()));
}

std::optional<int> Ensemble::part_of(const Track& track) const {
    if (is_by_family_) return find(merged_family(track));
    if (const auto named = find(track.name())) return named;
    if (const auto numbered = find(std::to_string(track.position))) return numbered;
    return track.is_drums != 0 ? find("drums") : std::nullopt;
}

Value store_instruments(const std::vector<Instrument>& instruments) {
    Value stored = Value::list();
    for (const auto& [name, program, is_drums, velocity] : instruments) {
        stored.push_back(Value::object({{"name", name},
                                        {"program", program},
                                        {"is_drums", is_drums},
                                        {"velocity", velocity}}));
    }
    return stored;
}

std::vector<Instrument> load_instruments(const StateField& stored,
                                         const std::vector<std::string>& tracks) {
    std::vector<Instrument> instruments;
    for (const StateField& item : stored.items()) {
        instruments.push_back({item["name"].text(), item["program"].integer(0, 127),
                               item["is_drums"].boolean(), item["velocity"].integer(0, 127)});
    }
    if (!std::ranges::equal(instruments, tracks, {}, &Instrument::name))
        stored.reject(fmt::format("the model's tracks: {}", fmt::join(tracks, ", ")));
    return instruments;
}

TrackStatistics::TrackStatistics(Ensemble ensemble)
    : ensemble_(std::move(ensemble)), parts_(ensemble_.names().size()) {}

void TrackStatistics::count(const Piece& piece) {
    most_tracks_ = std::max(most_tracks_, piece.all_tracks().size());
    for (const Track& track : piece.all_tracks()) {
        if (!merged_family(track).empty()) ++families_[std::string(merged_family(track))];
        if (!track.name().empty()) ++names_[std::string(track.name())];
        if (const auto part = ensemble_.part_of(track)) {
            Tally& tally = parts_[*part];
            tally.notes_by_program[{track.is_drums != 0, track.program}] += track.notes().size();
            tally.notes += track.notes().size();
            for (const Note& note : track.notes()) tally.velocity += note.velocity;
        }
    }
}

void TrackStatistics::add(const TrackStatistics& other) {
    const auto add_counts = [](auto& counts, const auto& more) {
        for (const auto& [key, count] : more) counts[key] += count;
    };
    most_tracks_ = std::max(most_tracks_, other.most_tracks_);
    add_counts(families_, other.families_);
    add_counts(names_, other.names_);
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        add_counts(parts_[part].notes_by_program, other.parts_[part].notes_by_program);
        parts_[part].notes += other.parts_[part].notes;
        parts_[part].velocity += other.parts_[part].velocity;
    }
}

std::vector<Instrument> TrackStatistics::instruments() const {
    std::vector<Instrument> instruments;
    std::vector<std::string> missing;
    for (std::size_t part = 0; part < parts_.size(); ++part) {
        const std::string& name = ensemble_.names()[part];
        const Tally& tally = parts_[part];
        if (tally.notes == 0) {
            missing.push_back(name);
            continue;
        }
        const auto [is_drums, program] =
            std::ranges::max_element(tally.notes_by_program, {}, [](const auto& count) {
                return count.second;
            })->first;
        instruments.push_back({name,
                               ensemble_.is_by_family() ? family_named(name)->program : program,
                               is_drums, static_cast<int>(tally.velocity / tally.notes)});
    }
    if (!missing.empty()) {
        throw Error(fmt::format(
            "the corpus has no track for {}. Its tracks by family: {}. By name: {}. A piece has up "
            "to {}. "
            "Set `tracks` to a list of those families, or of names or positions from 0",
            fmt::join(missing, ", "), commonest(families_), commonest(names_), most_tracks_));
    }
    return instruments;
}

} // namespace rostrum::generators::musegan
