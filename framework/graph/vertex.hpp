#pragma once

#include "evaluate/evaluate.hpp"

#include <support/files.hpp>

namespace rostrum::graph {

class Dag;
struct NodeType;
struct Vertex;

/// One choice that a list or a sweep made on the way to a vertex.
struct Label {
    /// The node that made the choice. It is empty for a field of a path.
    std::string node;
    /// The port or parameter that it chose for.
    std::string key;
    Value value;
    bool is_from_list = false;

    bool operator==(const Label&) const = default;
};

/// An output port of a vertex.
struct Link {
    const Vertex* vertex = nullptr;
    std::string port;

    auto operator<=>(const Link&) const = default;
};

/// An edge, as the vertex that it leads to sees it.
struct Input {
    std::string port;
    Link source;

    auto operator<=>(const Input&) const = default;
};

/// One checked instance of a node. Its edges are kept by the `Dag` alone.
struct Vertex {
    const Dag* dag = nullptr;
    std::size_t index = 0;
    std::string node;
    /// The node's name with its labels, such as `samples[model=rnn,temperature=0.8]`.
    std::string id;
    const NodeType* type = nullptr;
    std::vector<Label> labels;
    Value params;
    /// The parameters that the user gave. A profile or a base model fills in only the others.
    std::vector<std::string> given_params;

    /// A `corpus` vertex may be handed its pieces in place of a path.
    std::optional<corpus::Corpus> pieces;
    /// The generator of the model that this vertex gives or uses.
    const registry::Manifest* generator = nullptr;
    /// What a `compare` or `measure` vertex computes. The sets are added when it runs.
    evaluate::Evaluation evaluation;
    /// What the results of this vertex are called in the terminal and in their folder's name.
    std::string results_name;
    /// Where the files of this vertex go. A relative path starts in the output folder.
    fs::path folder;
    /// An earlier vertex writes the very same report, so this one has nothing to do.
    bool is_duplicate = false;
    /// What its job asks of a cluster.
    Value resources;

    /// Whether it opens a corpus or a saved model.
    bool is_source() const;
    /// Its type's parameters, and its generator's if it samples.
    registry::ParamSpecs param_specs() const;
    bool was_given(std::string_view param) const;
    std::vector<Input> inputs() const;
    /// What feeds `port`, in the order written.
    std::vector<Link> links(std::string_view port) const;
    bool has(std::string_view port) const { return !links(port).empty(); }
    Link input(std::string_view port) const { return links(port).at(0); }
};

} // namespace rostrum::graph
