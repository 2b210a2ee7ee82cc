#pragma once

#include "formats/formats.hpp"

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

} // namespace rostrum::corpus
