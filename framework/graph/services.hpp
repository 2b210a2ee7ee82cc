#pragma once

#include <registry/services.hpp>

#include <memory>

namespace rostrum::graph {

/// The real services, with messages that begin with `task`.
registry::Services services_for(const std::string& task);

/// Caps the threads of all work while the result lives.
std::shared_ptr<void> limit_threads(int count);

} // namespace rostrum::graph
