#pragma once

#include <rostrum/piece.hpp>

#include <functional>
#include <string>

namespace rostrum::registry {

using Visit = std::function<void(const Piece&)>;

/// Runs on many threads at once. What it returns runs one at a time, in order.
using Work = std::function<std::function<void()>(const Piece&)>;

/// A corpus as a plugin sees it.
struct PieceStream {
    std::string name;
    std::function<void(const Visit&)> for_each = [](const Visit&) {};
    /// If it is empty, `for_each` serves.
    std::function<void(const Work&)> map{};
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
    /// Runs work that a plugin asks of the host, perhaps from a thread of its own, with the log,
    /// threads and stop token of the call that the plugin serves.
    std::function<void(const std::function<void()>&)> in_context = [](const auto& work) { work(); };

    /// `in_context` for the C interface.
    template <class Task> rostrum_status serve(const Task& work) const {
        return to_status([&] { in_context(std::cref(work)); });
    }
};

/// The C form of a stream. It borrows the stream and the services.
class LentCorpus {
public:
    LentCorpus(const PieceStream& stream, const Services& services);
    LentCorpus(const LentCorpus&) = delete;
    LentCorpus& operator=(const LentCorpus&) = delete;

    const rostrum_corpus* get() const { return &raw_; }

private:
    const PieceStream& stream_;
    const Services& services_;
    rostrum_corpus raw_;
};

/// The C form, which borrows the services.
rostrum_host lend(const Services& services);

Visit as_function(rostrum_visitor visitor);

} // namespace rostrum::registry
