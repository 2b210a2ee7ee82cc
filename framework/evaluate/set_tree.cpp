#include "evaluate/set_tree.hpp"

#include "evaluate/examples.hpp"

namespace rostrum::evaluate {

Value describe_set(const LabelledSet& set, const char* role) {
    return Value::object({{"name", set.name},
                          {"role", role},
                          {"digest", set.pieces.digest()},
                          {"labels", set.labels},
                          {"provenance", set.provenance}});
}

Value describe_layer(const MeasuredSet& set, std::size_t layer, const Features& features,
                     const char* role) {
    const Measurements& measured = set.layers[layer];
    Value tree = describe_set(*set.source, role);
    tree["pieces"] = set.tally.pieces;
    tree["sampled"] = set.sampled.size();
    tree["empty"] = measured.empty;
    Value& figures = tree["features"] = Value::object();
    for (std::size_t i = 0; i < features.all().size(); ++i) {
        const Feature& feature = features.all()[i];
        const Moments& moments = measured.moments[i];
        figures[feature.label] = Value::object({{"mean", feature.to_value(moments.mean())},
                                                {"sd", feature.to_value(moments.deviation())},
                                                {"defined", moments.count()},
                                                {"undefined", set.tally.pieces - moments.count()}});
    }
    return tree;
}

void add_set_details(Value& tree, const MeasuredSet& set, const MeasuredSet& reference,
                     const Features& features) {
    if (features.count_bars()) {
        tree["off_grid"] = set.off_grid;
        tree["no_metre"] = set.no_metre;
    }
    tree["primers_removed"] = set.primers_removed;
    Value& skipped = tree["skipped"] = Value::list();
    for (const auto& [name, reason] : set.tally.skipped)
        skipped.push_back(Value::object({{"name", name}, {"reason", reason}}));
    tree["character"] = set.character().to_value();
    tree["typical"] = typical_pieces(set);
    tree["outlying"] = outlying_pieces(set, reference);
}

void move_values(Value& tree, MeasuredSet& set, const Features& features) {
    if (set.sampled.size() < set.tally.pieces) return;
    Value& names = tree["names"] = Value::list();
    for (const SampledPiece& piece : set.sampled) names.push_back(piece.name);
    Value& values = tree["values"] = Value::object();
    for (std::size_t i = 0; i < features.all().size(); ++i)
        values[features.all()[i].label] = std::move(set.layers.front().table[i].values);
}

} // namespace rostrum::evaluate
