#pragma once

#include <rostrum/piece.hpp>

#include <functional>
#include <string>

namespace rostrum::registry {

using Visit = std::function<void(const Piece&)>;

/// A corpus as a plugin sees it.
struct PieceStream {
    std::string name;
    std::function<void(const Visit&)> for_each = [](const Visit&) {};
};

/// What the host lends to a plugin. The defaults are silent and serial.
struct Services {
    int threads = 1;
    std::function<void(bool is_warning, std::string_view)> log = [](bool, std::string_view) {};
    std::function<void(double, std::string_view)> progress = [](double, std::string_view) {};
    std::function<bool()> cancelled = [] { return false; };
    std::function<void(std::size_t, const std::function<void(std::size_t)>&)> parallel_for =
        [](std::size_t count, const auto& body) {
            for (std::size_t index = 0; index < count; ++index) body(index);
        };
    std::function<void(const std::string& path, const Visit&)> read_pieces;
    std::function<void(const std::string& path, const Piece&)> write_piece;
};

/// The C forms, which borrow their argument.
rostrum_host lend(const Services& services);
rostrum_corpus lend(const PieceStream& stream);
Visit as_function(rostrum_visitor visitor);

} // namespace rostrum::registry
