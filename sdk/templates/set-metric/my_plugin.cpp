#include <rostrum/set_metric.hpp>

#include <bitset>

struct MyPlugin {
    static constexpr rostrum::About about{
        .name = "my_plugin", .version = 1, .summary = "Share of the reference's pitches in use."};

    using Pitches = std::bitset<128>;

    static std::optional<double> covered(Pitches reference, Pitches candidate) {
        if (reference.none()) return std::nullopt;
        return double((reference & candidate).count()) / double(reference.count());
    }

    static Pitches pitches_of(const rostrum::Set& set) {
        Pitches used;
        set.pieces().for_each([&](const rostrum::Piece& piece) {
            for (const rostrum::Note& note : piece.notes()) used.set(note.pitch);
        });
        return used;
    }

    rostrum::Value operator()(const rostrum::SetJob& job, const rostrum::Set& candidate) const {
        const auto share = covered(pitches_of(job.reference()), pitches_of(candidate));
        return rostrum::Value::object({{"value", share}});
    }
};

ROSTRUM_PLUGINS(MyPlugin)
