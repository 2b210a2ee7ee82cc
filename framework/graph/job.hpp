#pragma once

#include "graph/artifact.hpp"
#include "graph/vertex.hpp"
#include "store/cache.hpp"

namespace rostrum::graph {

struct Job;

/// A vertex that may not make its model or samples has not found them in the cache.
struct NotCached : Error {
    NotCached() : Error("its job's result is not in the cache") {}
};

struct ExecutionOptions {
    /// The output folder. It may be empty if every writer has a `path`.
    fs::path out;
    /// Nodes or vertices to run, with what they need. Empty means all.
    std::vector<std::string> only;
    bool uses_cache = true;
    bool allows_commands = false;
    /// The caller's leave to replace or delete earlier output outside `out`.
    bool may_replace_outside = false;
    /// Where comparisons keep their fitted references for later runs, if anywhere.
    evaluate::ReferenceCache* reference_cache = nullptr;
    /// If it is set, only these vertices make models and samples. The others find them cached.
    std::function<bool(const Vertex&)> may_make;
    /// Gets the vertices in order, once the sources have run and all checks have passed.
    std::function<void(const std::vector<Job>&)> before_work;
};

struct NamedResults {
    std::string node;
    std::shared_ptr<const Results> results;
};

/// The state of a run, and at its end what it leaves behind.
struct Execution {
    /// What each vertex gave, by its index. It is empty for those that did not run.
    std::vector<Artifacts> artifacts;
    /// The results that went to the output folder itself come first.
    std::vector<NamedResults> results;
    /// The reports, and the folders of pieces and of models, in the order of the run.
    std::vector<fs::path> written;
    /// The thresholds that were not met.
    std::vector<std::string> breaches;
    /// The size of the uncached samples that the artifacts hold.
    std::size_t sample_bytes = 0;

    /// What a vertex with one output gave.
    template <class Kind> const Kind& output(const Vertex& vertex) const {
        return std::get<Kind>(artifacts[vertex.index].begin()->second);
    }
};

/// What a vertex has to work with.
struct Job {
    const Vertex& vertex;
    const ExecutionOptions& options;
    std::uint64_t graph_seed;
    store::Cache& cache;
    Execution& outcome;

    Job for_vertex(const Vertex& other) const {
        return {other, options, graph_seed, cache, outcome};
    }
    bool may_make() const { return !options.may_make || options.may_make(vertex); }

    const Value& param(std::string_view name) const { return vertex.params[name]; }
    bool has(std::string_view port) const { return vertex.has(port); }

    template <class Kind> const Kind& at(const Link& link) const {
        return std::get<Kind>(outcome.artifacts[link.vertex->index].at(link.port));
    }
    template <class Kind> const Kind& input(std::string_view port) const {
        return at<Kind>(vertex.input(port));
    }
    const corpus::Corpus& pieces(std::string_view port) const {
        return input<PieceSet>(port).corpus;
    }

    /// The node's own `seed`, or the graph's.
    std::uint64_t seed() const {
        return param("seed").is_null() ? graph_seed
                                       : static_cast<std::uint64_t>(param("seed").integer());
    }
};

} // namespace rostrum::graph
