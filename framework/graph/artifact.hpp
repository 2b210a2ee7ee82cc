#pragma once

#include "corpus/corpus.hpp"
#include "store/model.hpp"

#include <rostrum/results.hpp>

#include <map>
#include <optional>
#include <variant>

namespace rostrum::graph {

/// How a model or its samples came to be.
struct History {
    /// The generator, its parameters and its figures, as results show them.
    results::Provenance provenance;
    /// What this graph trained the model on, followed by what each `extend` added.
    std::vector<corpus::Corpus> trained_on;
};

struct PieceSet {
    corpus::Corpus corpus;
    History history;
    /// If `corpus` holds excerpts of some pieces, those pieces uncut, for the copy audit.
    std::optional<corpus::Corpus> whole;
};

struct Model {
    store::Model stored;
    /// A folder with the model's listed files and no others, for its generator to read.
    fs::path listed_files;
    std::string digest;
    History history;
};

struct Results {
    results::Results figures;
    /// The pieces behind the figures, by the names of their sets, for reports to show. A training
    /// set may have several parts.
    std::multimap<std::string, corpus::Corpus> sets;
};

/// What travels along an edge.
using Artifact = std::variant<PieceSet, Model, std::shared_ptr<const Results>>;

/// What a vertex gives, by output port.
using Artifacts = std::map<std::string, Artifact>;

} // namespace rostrum::graph
