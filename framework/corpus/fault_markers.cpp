#include "corpus/fault_markers.hpp"

namespace rostrum::corpus {
namespace {

constexpr std::string_view fault_prefix = "rostrum: fault ";

} // namespace

void mark_faults(Score& score, const formats::Faults& faults) {
    for (const std::string_view name : faults.names())
        score.markers.push_back({0, std::string(fault_prefix).append(name)});
}

formats::Faults unmark_faults(Score& score) {
    formats::Faults faults;
    std::erase_if(score.markers, [&](const Score::Marker& marker) {
        if (!marker.text.starts_with(fault_prefix)) return false;
        const auto& names = formats::fault_names;
        const auto* name = std::ranges::find(names, marker.text.substr(fault_prefix.size()));
        if (name != names.end()) faults.add(static_cast<formats::Fault>(name - names.begin()));
        return true;
    });
    return faults;
}

void for_each_marked(const Corpus& pieces, const std::function<void(Score)>& take) {
    pieces.map([&](Score& score, const formats::Faults& faults) -> Commit {
        Score own = score;
        mark_faults(own, faults);
        own.normalise();
        return [&take, own = std::move(own)]() mutable { take(std::move(own)); };
    });
}

} // namespace rostrum::corpus
