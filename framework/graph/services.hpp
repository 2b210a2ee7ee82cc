#pragma once

#include "store/model.hpp"

#include <registry/handles.hpp>

namespace rostrum::graph {

/// The real services, with messages that begin with `task`.
registry::Services services_for(const std::string& task);

/// The generator with the parameters that the model was trained with.
registry::Generator restore(const registry::Manifest& generator, const store::Model& model);

} // namespace rostrum::graph
