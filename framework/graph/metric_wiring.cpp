#include "graph/metric_wiring.hpp"

#include <fmt/format.h>

namespace rostrum::graph {
namespace {

using References = std::vector<std::string>;

References references_at(const Node& node, const std::string& port) {
    const auto found = node.inputs.find(port);
    return found == node.inputs.end() ? References() : found->second;
}

/// A metric has the one port `corpus`, and a set or pair metric has the ports of `compare`.
References corpora_of(const Node& metric, const std::string& port) {
    return references_at(metric, metric.inputs.contains("corpus") ? "corpus" : port);
}

/// Appends the references that are not yet `known`.
void append_new(References& list, const References& more, std::set<std::string>& known) {
    std::ranges::copy_if(more, std::back_inserter(list),
                         [&](const std::string& one) { return known.insert(one).second; });
}

} // namespace

Node wire_metric_nodes(Node node, const FindMetricNode& find) {
    const std::string measured = node.use == "compare" ? "candidates" : "corpus";
    References metrics;
    std::set<std::string> known_metrics;
    append_new(metrics, references_at(node, "metrics"), known_metrics);

    // The reference comes first, so that a metric on both sides does not make it a candidate.
    std::set<std::string> known;
    for (const std::string& port : {std::string("reference"), measured}) {
        References corpora;
        for (const std::string& reference : references_at(node, port)) {
            if (const Node* metric = find(reference)) {
                append_new(metrics, {reference}, known_metrics);
                if (corpora_of(*metric, port).empty())
                    throw UsageError(fmt::format(
                        "input '{}': '{}' measures no corpus; give it one, or list it in 'metrics'",
                        port, reference));
                append_new(corpora, corpora_of(*metric, port), known);
            } else {
                corpora.push_back(reference);
                known.insert(reference);
            }
        }
        const bool is_open = !node.inputs.contains(port);
        for (const std::string& reference : is_open ? metrics : References()) {
            const Node* metric = find(reference);
            if (!metric) continue;
            append_new(corpora,
                       port == measured ? corpora_of(*metric, port) : references_at(*metric, port),
                       known);
        }
        node.inputs.erase(port);
        if (!corpora.empty()) node.inputs[port] = std::move(corpora);
    }
    for (const std::string& reference : metrics) {
        const Node* metric = find(reference);
        if (!metric) continue;
        for (const char* port : {"train", "primers"}) {
            if (metric->inputs.contains(port))
                node.inputs.try_emplace(port, metric->inputs.at(port));
        }
        const References own = corpora_of(*metric, "candidates");
        const auto is_known = [&](const std::string& corpus) { return known.contains(corpus); };
        if (!own.empty() && std::ranges::none_of(own, is_known)) {
            throw UsageError(fmt::format("'{}' measures '{}', which is not among its sets",
                                         reference, own.front()));
        }
    }
    if (!metrics.empty()) node.inputs["metrics"] = std::move(metrics);
    return node;
}

} // namespace rostrum::graph
