#include "judge/panel.hpp"

#include "judge/versions.hpp"

#include <results/wording.hpp>
#include <rostrum/music/grid.hpp>
#include <rostrum/random.hpp>
#include <support/digest.hpp>

namespace rostrum::judge {
namespace {

std::string aspect_of(const PanelMember& member) {
    const auto& declared = member.plugin.manifest->aspects;
    return declared.empty() ? "other" : declared.front();
}

std::vector<std::string> aspects_of(const std::vector<PanelMember>& members) {
    std::vector<std::string> aspects{"melody",   "rhythm",     "harmony", "form",
                                     "ensemble", "expression", "sound"};
    std::erase_if(aspects, [&](const std::string& aspect) {
        return std::ranges::count(members, aspect, aspect_of) == 0;
    });
    for (const PanelMember& member : members) {
        if (std::ranges::count(aspects, aspect_of(member)) == 0)
            aspects.push_back(aspect_of(member));
    }
    return aspects;
}

/// The least hash of any run of 16 intervals between top notes. Pieces that share most of their
/// runs are likely to share it, in whatever key.
std::uint64_t family_of(const Piece& piece) {
    if (!piece.origin().empty()) return hash_bytes(piece.origin());
    if (piece.all_tracks().empty()) return 0;
    const Track& voice = piece.tracks().empty() ? piece.drums().front() : piece.pooled();
    std::uint64_t run = 0;
    std::uint64_t least = UINT64_MAX;
    std::size_t count = 0;
    int last = voice.top(voice.onsets().front()).pitch;
    for (const Onset& onset : voice.onsets()) {
        const int pitch = voice.top(onset).pitch;
        if (pitch == last) continue;
        run = run << 4U | static_cast<unsigned>(pitch - std::exchange(last, pitch) + 132) % 12;
        if (++count >= 16) least = std::min(least, (run ^ run >> 31U) * 0x9e3779b97f4a7c15U);
    }
    return count >= 16 ? mix_seed(least, 0) : mix_seed(run, voice.onsets().size());
}

} // namespace

Tick first_onset(const Piece& piece) {
    Tick first = piece.end();
    for (const Track& track : piece.all_tracks())
        first = std::min(first, track.notes().front().start);
    return first;
}

std::string PanelMember::complaint(bool is_above) const {
    const registry::Manifest& metric = *plugin.manifest;
    if (const std::string& own = is_above ? metric.too_high : metric.too_low; !own.empty())
        return own;
    return results::wording::unworded_complaint(label, metric.is_fitted, is_above);
}

Panel::Panel(std::vector<PanelMember> members)
    : members_(std::move(members)), aspects_(aspects_of(members_)) {
    for (const PanelMember& member : members_) {
        const registry::Manifest& manifest = *member.plugin.manifest;
        const bool hears_given = aspect_of(member) == "ensemble";
        std::size_t width = 1;
        if (manifest.is_fitted) {
            fitted_.push_back({registry::FittedMetric(member.plugin), columns_.size(),
                               member.ignores_key, hears_given});
        } else {
            plain_.push_back({registry::Metric(member.plugin), columns_.size(), member.ignores_key,
                              hears_given});
            width = plain_.back().metric.size();
        }
        columns_.insert(columns_.end(), width,
                        {.member = static_cast<std::size_t>(&member - members_.data()),
                         .aspect = static_cast<std::size_t>(
                             std::ranges::find(aspects_, aspect_of(member)) - aspects_.begin()),
                         .weight = 1 / static_cast<float>(width),
                         .tolerance = static_cast<float>(std::max(manifest.tolerance, 0.0)),
                         .worse = manifest.worse,
                         .counts_bars = manifest.counts_bars});
    }
}

Observation Panel::observe(const Piece& whole) const {
    Versions versions(whole);
    const Piece& piece = versions.get(true, false);
    Observation seen{.quarters = piece.quarters(piece.end() - first_onset(piece)),
                     .is_free = !lies_on_grid(piece) && grid_phase(piece, 4) == 0,
                     .family = family_of(piece)};
    std::vector<double> values(columns_.size(), std::numeric_limits<double>::quiet_NaN());
    for (const auto& [metric, first, ignores_key, hears_given] : plain_)
        metric.measure(versions.get(ignores_key, hears_given),
                       std::span(values).subspan(first, metric.size()));
    seen.values.resize(values.size());
    std::ranges::transform(values, seen.values.begin(), [](double value) {
        return static_cast<float>(std::clamp(value, -1e15, 1e15));
    });
    thread_local std::vector<std::uint16_t> cells;
    cells.clear();
    seen.ends.reserve(fitted_.size());
    for (const auto& [metric, first, ignores_key, hears_given] : fitted_) {
        metric.observe(versions.get(ignores_key, hears_given), cells);
        seen.ends.push_back(static_cast<std::uint32_t>(cells.size()));
    }
    seen.cells = cells;
    return seen;
}

} // namespace rostrum::judge
