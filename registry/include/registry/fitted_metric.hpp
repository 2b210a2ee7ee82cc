#pragma once

#include <registry/handles.hpp>

namespace rostrum::registry {

/// A metric that describes a piece as events. Many threads may use one at once.
class FittedMetric : public Handle {
public:
    explicit FittedMetric(Configured plugin);

    rostrum_alphabet alphabet() const { return alphabet_; }
    /// Appends the piece's events, each as its cell in the alphabet.
    void observe(const Piece& piece, std::vector<std::uint16_t>& cells) const;

private:
    rostrum_alphabet alphabet_;
};

} // namespace rostrum::registry
