#pragma once

#include "formats/formats.hpp"

#include <memory>

namespace rostrum::corpus {

/// The content of a music file.
struct Document {
    std::string name;
    formats::Format format{};
    std::string bytes;
    /// If set, the document counts as unreadable for this reason, as a generator's failed output
    /// should.
    std::string failure;
};

/// A score that others hold too, under a name that replaces its own.
struct SharedScore {
    std::string name;
    std::shared_ptr<const Score> score;
};

} // namespace rostrum::corpus
