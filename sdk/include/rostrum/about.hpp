#pragma once

#include <rostrum/abi.h>

namespace rostrum {

/// What a plugin says of itself, as `static constexpr rostrum::About about{.name = ...}`.
/// abi.h describes the fields.
using About = rostrum_plugin;

} // namespace rostrum
