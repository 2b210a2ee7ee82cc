#include "graph/set_names.hpp"

#include "corpus/fields.hpp"

#include <support/json_text.hpp>
#include <support/names.hpp>

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

/// Those that tell a set from the others of its evaluation.
std::vector<Label> own_labels(const Link& link, const Vertex& evaluation) {
    std::vector<Label> labels = link.vertex->labels;
    std::erase_if(labels, [&](const Label& label) {
        return std::ranges::count(evaluation.labels, label) > 0;
    });
    return labels;
}

/// Of two labels with one key, the one from further upstream counts.
Value as_object(const std::vector<Label>& labels) {
    Value object = Value::object();
    for (const Label& label : labels) {
        if (!object.contains(label.key)) object[label.key] = label.value;
    }
    return object;
}

} // namespace

SetNamer::SetNamer(const Job& job) : job_(job) {
    for (const Link& link : job.vertex.links("candidates")) candidates_.insert(link);
}

evaluate::LabelledSet SetNamer::operator()(const Link& link) {
    const auto& [pieces, history, whole] = job_.at<PieceSet>(link);
    const std::vector<Label> labels = own_labels(link, job_.vertex);
    evaluate::LabelledSet set{.name = claim_name(link, labels),
                              .pieces = pieces,
                              .labels = as_object(labels),
                              .provenance = history.provenance,
                              .whole = whole};
    if (!candidates_.contains(link)) return set;
    set.place = place_of(link, labels);
    // One of several candidates scores 0 if nothing in it is readable, where another set fails.
    if (candidates_.size() > 1) {
        set.pieces = pieces.may_be_unreadable();
        if (whole) set.whole = whole->may_be_unreadable();
    }
    return set;
}

std::string SetNamer::claim_name(const Link& link, const std::vector<Label>& labels) {
    const Vertex& source = *link.vertex;
    const std::string port = source.type->outputs.size() > 1 ? "." + link.port : "";
    std::string system;
    std::string listed;
    std::string swept;
    std::string choices;
    for (const Label& label : labels) {
        const std::string choice = fmt::format("{}={}", label.key, to_text(label.value));
        choices += (choices.empty() ? "" : ",") + choice;
        if (label.node.empty() && label.key == corpus::system_field) {
            system = label.value.text();
        } else if (!label.is_from_list) {
            swept += " " + choice;
        } else if (listed.empty()) {
            listed = label.value.text();
        }
    }
    const std::string stem = system + (system.empty() || listed.empty() ? "" : " ") + listed;
    const bool is_whole_vertex = labels == own_labels(link, job_.vertex);
    const std::string in_full =
        (is_whole_vertex ? source.id : source.node + (choices.empty() ? "" : "[" + choices + "]")) +
        port;
    std::string name = (stem.empty() ? source.node : stem) + port + swept;
    if (names_.contains(name)) name = in_full;
    for (int copy = 2; !names_.insert(name).second; ++copy)
        name = fmt::format("{} ({})", in_full, copy);
    return name;
}

std::optional<evaluate::StudyPlace> SetNamer::place_of(const Link& link,
                                                       std::vector<Label> labels) {
    const auto& chosen = job_.vertex.evaluation.choose;
    if (!chosen) return std::nullopt;
    const Value all = as_object(labels);
    evaluate::StudyPlace place{.seed = all[evaluate::seed_label]};
    for (const std::string& key : *chosen) {
        if (all.contains(key)) place.checkpoint[key] = all[key];
    }
    const auto is_within_system = [&](const Label& label) {
        return label.key == evaluate::seed_label || place.checkpoint.contains(label.key);
    };
    if (std::erase_if(labels, is_within_system) == 0) return std::nullopt;
    Value key = Value::list({link.vertex->node, link.port});
    for (const Label& label : labels) key.push_back(label.value);
    const auto [system, is_new] = systems_.try_emplace(to_json(key));
    if (is_new) system->second = claim_name(link, labels);
    place.system = system->second;
    place.labels = as_object(labels);
    return place;
}

std::optional<std::vector<std::string>> labels_to_choose(const Vertex& compare) {
    std::vector<std::string> keys;
    for (const Link& link : compare.links("candidates")) {
        for (const Label& label : own_labels(link, compare)) {
            if (std::ranges::count(keys, label.key) == 0) keys.push_back(label.key);
        }
    }
    const bool has_seeds = std::erase(keys, evaluate::seed_label) > 0;
    std::vector<std::string> chosen = texts_of(compare.params["choose"]);
    if (compare.params["choose"].is_null()) {
        std::ranges::copy_if(keys, std::back_inserter(chosen), [](const std::string& key) {
            constexpr std::array usual{"epoch", "step", "checkpoint", "ckpt", "iteration", "iter"};
            return std::ranges::count(usual, key) > 0;
        });
    }
    std::erase(chosen, "none");
    for (const std::string& key : chosen) {
        if (key == evaluate::seed_label)
            throw UsageError(
                "'choose' cannot take 'seed': a system's score is the mean of its seeds");
        if (std::ranges::count(keys, key) == 0) throw unknown_name("label to choose", key, keys);
    }
    return has_seeds || !chosen.empty() ? std::optional(chosen) : std::nullopt;
}

} // namespace rostrum::graph
