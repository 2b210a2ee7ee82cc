#pragma once

#include <registry/handles.hpp>
#include <registry/registry.hpp>
#include <rostrum/score.hpp>

/// Calls the built-in plugins as the host does, on pieces in memory.
namespace rostrum::test {

const registry::Registry& builtins();

/// A plugin with `params` checked and the rest at their defaults.
registry::Configured configured(const std::string& name, const Value& params = {},
                                const std::string& profile = {});

/// A metric's value on a piece; empty if it is undefined.
std::vector<double> measure(const std::string& metric, Score score, const Value& params = {});

registry::PieceStream stream_of(std::vector<Score> scores, std::string name = "corpus");

} // namespace rostrum::test
