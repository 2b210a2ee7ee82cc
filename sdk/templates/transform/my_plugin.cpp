#include <rostrum/transform.hpp>

struct MyPlugin {
    static constexpr rostrum::About about{
        .name = "my_plugin", .version = 1, .summary = "Drops notes at random."};

    double share = 0.1;
    static constexpr std::tuple params{
        rostrum::param(&MyPlugin::share, "share", "The chance that a note is dropped.")
            .range(0, 1)};

    void apply(rostrum::Score& score, rostrum::TransformJob& job) const {
        std::erase_if(score.notes, [&](const auto&) { return job.random.uniform() < share; });
        job.emit(score); // not at all to drop the piece, or several times to cut it up
    }
};

ROSTRUM_PLUGINS(MyPlugin)
