#include "kit/arrangement/song.hpp"

#include <rostrum/music/instruments.hpp>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace rostrum::generators::arrangement {

std::string Role::family() const {
    return is_drums ? "drums" : instrument_families.at(program / 8);
}

int Song::bar_at(int step) const {
    const auto next = std::upper_bound(barlines.begin() + 1, barlines.end() - 1, step);
    return static_cast<int>(next - barlines.begin()) - 1;
}

int Song::bars_lasting(double seconds) const {
    const double steps = seconds / 60 * style.quarters_per_minute * quarter;
    return static_cast<int>(
        std::clamp(std::round(steps / style.steps_per_bar(quarter)), 1.0, 1.0 * most_bars));
}

void Song::add_bars(int count) {
    for (int added = 0; added < count; ++added) add_bar(barlines, style.steps_per_bar(quarter));
    for (Part& part : parts) part.cells.resize(static_cast<std::size_t>(bars()));
}

void Song::transpose(int semitones) {
    const auto each_hit = [&](auto visit) {
        for (Part& part : parts) {
            if (!part.role.is_pitched()) continue;
            for (Cell& cell : part.cells) std::ranges::for_each(cell.hits, visit);
        }
    };
    bool fits = true;
    each_hit([&](Hit hit) { fits &= hit.pitch + semitones >= 0 && hit.pitch + semitones < 128; });
    if (!fits) return;
    each_hit([&](Hit& hit) { hit.pitch += semitones; });
    for (Part& part : parts) {
        if (part.role.is_pitched())
            part.role.height = std::clamp(part.role.height + semitones, 0, 127);
    }
    for (Cell& cell : parts[harmony].cells) {
        for (Hit& hit : cell.hits) {
            const int root = (hit.pitch - first_chord) % 12;
            hit.pitch += ((root + semitones + 120) % 12) - root;
        }
    }
    style.shift += semitones;
}

void add_bar(std::vector<int>& barlines, int steps) {
    const int slots = std::max((steps + 1) / slot, 1);
    const int shares = ((slots * slot) + longest_bar - 1) / longest_bar;
    const int start = barlines.back();
    for (int share = 1; share <= shares; ++share)
        barlines.push_back(start + (slot * (slots * share / shares)));
}

std::vector<std::size_t> writing_order(const Song& song) {
    std::vector<std::size_t> order(song.parts.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::stable_sort(order, std::greater{}, [&](std::size_t index) {
        const Role& role = song.parts[index].role;
        return std::tuple(role.is_harmony, role.is_melody, !role.is_drums, role.activity,
                          role.thickness, -role.height);
    });
    return order;
}

} // namespace rostrum::generators::arrangement
