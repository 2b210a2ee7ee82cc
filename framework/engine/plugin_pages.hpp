#pragma once

#include "graph/node_type.hpp"

/// Descriptions of plugins and nodes, made from their declarations.
namespace rostrum::engine {

/// Returns the help of a plugin, or of one of the host's nodes, for the terminal.
std::string plugin_help(const graph::Installation& installation, const std::string& name);

/// Markdown pages on every node and plugin, by file name.
std::map<std::string, std::string> reference_pages(const graph::Installation& installation);

} // namespace rostrum::engine
