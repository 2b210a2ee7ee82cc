#include <rostrum/pair_metric.hpp>

#include <cmath>
#include <set>

struct MyPlugin {
    static constexpr rostrum::About about{
        .name = "my_plugin",
        .version = 1,
        .summary = "Share of the target's onsets at which the output has one too."};
    static constexpr auto better = rostrum::Better::higher;

    int steps = 4;
    static constexpr std::tuple params{
        rostrum::param(&MyPlugin::steps, "steps", "The grid, in steps a quarter.").range(1, 96)};

    std::optional<double> operator()(const rostrum::Piece& output,
                                     const rostrum::Piece& target) const {
        const auto played = onsets(output);
        const auto wanted = onsets(target);
        if (wanted.empty()) return std::nullopt; // undefined, which is not zero
        double found = 0;
        for (const auto step : wanted) found += played.contains(step) ? 1 : 0;
        return found / static_cast<double>(wanted.size());
    }

    // The two pieces may differ in resolution, so their ticks are not compared.
    std::set<std::int64_t> onsets(const rostrum::Piece& piece) const {
        std::set<std::int64_t> all;
        for (const rostrum::Note& note : piece.notes())
            all.insert(std::llround(piece.quarters(note.start) * steps));
        return all;
    }
};

ROSTRUM_PLUGINS(MyPlugin)
