#pragma once

#include "corpus/corpus.hpp"
#include "evaluate/fitted_reference.hpp"
#include "graph/description.hpp"

#include <rostrum/requests.hpp>

#include <mutex>

/// Turns the sets of a request into corpora and nodes.
namespace rostrum::engine {

struct KeptReference {
    corpus::Corpus pieces;
    evaluate::ReferenceCache cache;
    std::mutex mutex;
};

corpus::Corpus open_set(const Pieces& set);

/// A different name for each set. Paths that end alike are named by the parts in which they differ.
std::vector<std::string> names_of(std::span<const Pieces> sets);

/// Adds a `corpus` node for each set, and connects them to a port of the graph's first node.
void connect(graph::Description& graph, const std::string& port, std::span<const Pieces> sets);
void connect(graph::Description& graph, const std::string& port, const std::optional<Pieces>& set);

} // namespace rostrum::engine
