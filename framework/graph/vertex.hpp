#pragma once

#include "evaluate/evaluate.hpp"

#include <map>

namespace rostrum::graph {

struct NodeType;
struct Vertex;

/// One choice that a list or a sweep made on the way to a vertex.
struct Label {
    /// The node that made it, and its port or parameter.
    std::string node;
    std::string key;
    Value value;
    bool is_from_list = false;

    bool operator==(const Label&) const = default;
};

/// An output of a vertex.
struct Link {
    const Vertex* vertex = nullptr;
    std::string port;

    bool operator==(const Link&) const = default;
};

/// One checked instance of a node.
struct Vertex {
    std::size_t index = 0;
    std::string node;
    /// The node's name with its labels, such as `samples[model=rnn,temperature=0.8]`.
    std::string id;
    const NodeType* type = nullptr;
    std::vector<Label> labels;
    std::map<std::string, std::vector<Link>> inputs;
    Value params;

    /// Of a model, or of the model that it samples.
    const registry::Manifest* generator = nullptr;
    /// Of a vertex that measures: all but the sets.
    evaluate::Evaluation evaluation;
    /// Of results: their folder below the output folder.
    std::string folder;

    const Link& input(const std::string& port) const { return inputs.at(port).front(); }
};

/// Text made safe as one part of a path.
std::string file_name_for(std::string_view text);

} // namespace rostrum::graph
