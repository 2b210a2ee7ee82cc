#pragma once

#include "support/places.hpp"

#include <rostrum/value.hpp>

#include <string>
#include <vector>

namespace rostrum::test {

struct Outcome {
    int status = 0; ///< The exit status, or 128 plus the signal.
    std::string out;
    std::string err;

    /// Standard output, parsed.
    Value json() const;
};

/// Runs a program in `folder`, with no shell. `ROSTRUM_CACHE` is `folder/cache`.
Outcome run_program(const Scratch& folder, std::vector<std::string> arguments);

/// Runs the built `rostrum` in the same way.
Outcome rostrum(const Scratch& folder, std::vector<std::string> arguments);

} // namespace rostrum::test
