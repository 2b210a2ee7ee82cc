#pragma once

#include <registry/services.hpp>

namespace rostrum::graph {

/// The real services, with messages that begin with `task`.
registry::Services services_for(const std::string& task);

} // namespace rostrum::graph
