#pragma once

#include "corpus/corpus.hpp"

#include <rostrum/value.hpp>
#include <support/files.hpp>

#include <map>
#include <set>

namespace rostrum::graph {

inline constexpr int graph_format = 1;
inline constexpr std::size_t max_graph_bytes = std::size_t{1} << 20U;

/// A node as the user wrote it.
struct Node {
    std::string name;
    std::string use;
    /// For each port, the `NODE` or `NODE.PORT` that feed it.
    std::map<std::string, std::vector<std::string>> inputs;
    Value params;
    Value sweep;
    /// Parameters from the command line, whose paths start in the working folder.
    std::set<std::string> overridden;
    /// A `corpus` node may be handed its pieces in place of a path.
    std::optional<corpus::Corpus> pieces;
    /// What its jobs ask of a cluster.
    Value resources;

    /// Takes `PARAM=VALUE`. For a swept parameter it gives the new value or values to sweep.
    void set(std::string_view assignment);
};

struct Description {
    std::uint64_t seed = 0;
    /// Where relative paths start.
    fs::path folder;
    std::vector<Node> nodes;
    /// If this is false, no report is written unasked.
    bool adds_default_reports = true;
    /// What jobs ask of a cluster, where their node does not say.
    Value resources;

    /// Takes `NODE.PARAM=VALUE`.
    void set(std::string_view assignment);
    std::vector<std::string> names() const;
};

/// Throws `UsageError` if the file is not a graph in form.
Description read_description(const fs::path& file);

/// Throws `UsageError` unless `value` is an object with no key but these.
void expect_keys(const Value& value, const std::vector<std::string>& keys);

} // namespace rostrum::graph
