#pragma once

#include <rostrum/error.hpp>
#include <rostrum/piece.hpp>

#include <string>

namespace rostrum {

/// Wraps a function of `const Piece&` for the C interface. `visit` must outlive the result.
template <class Visit> rostrum_visitor as_visitor(Visit& visit) {
    return {const_cast<std::remove_const_t<Visit>*>(&visit),
            [](void* context, const rostrum_piece* piece) {
                return to_status([&] { (*static_cast<Visit*>(context))(Piece(*piece)); });
            }};
}

/// An ordered stream of pieces. It can be read any number of times.
class Corpus {
public:
    explicit Corpus(const rostrum_corpus& raw) : raw_(&raw) {}

    std::string_view name() const { return raw_->name; }
    /// Calls `visit(const Piece&)` for one piece at a time while the host reads ahead.
    template <class Visit> void for_each(Visit visit) const {
        throw_if_failed(raw_->for_each(raw_->context, as_visitor(visit)));
    }
    /// Calls `make(const Piece&)` on many threads at once, and `take` with its results, one at a
    /// time and in order.
    template <class Make, class Take> void map(Make make, Take take) const {
        if (!ROSTRUM_HAS(raw_, map))
            return for_each([&](const Piece& piece) { take(make(piece)); });
        using Result = std::invoke_result_t<Make&, const Piece&>;
        using Both = std::pair<Make&, Take&>;
        Both both(make, take);
        throw_if_failed(raw_->map(
            raw_->context,
            {&both,
             [](void* self, const rostrum_piece* piece, void** result) {
                 return to_status(
                     [&] { *result = new Result(static_cast<Both*>(self)->first(Piece(*piece))); });
             },
             [](void* self, void* result) {
                 return to_status([&] {
                     static_cast<Both*>(self)->second(std::move(*static_cast<Result*>(result)));
                 });
             },
             [](void* result) { delete static_cast<Result*>(result); }}));
    }

private:
    const rostrum_corpus* raw_;
};

/// What the host lends to generators, set metrics and reports. Any thread may use it.
class Host {
public:
    explicit Host(const rostrum_host& raw) : raw_(&raw) {}

    int threads() const { return raw_->threads; }
    void info(const std::string& message) const {
        raw_->log(raw_->context, ROSTRUM_LOG_INFO, message.c_str());
    }
    void warn(const std::string& message) const {
        raw_->log(raw_->context, ROSTRUM_LOG_WARNING, message.c_str());
    }
    /// Cheap enough to call on every step.
    void progress(double fraction, const std::string& message = {}) const {
        raw_->progress(raw_->context, fraction, message.c_str());
    }
    bool cancelled() const { return raw_->cancelled(raw_->context) != 0; }
    void throw_if_cancelled() const {
        if (cancelled()) throw Cancelled();
    }
    /// Calls `body(index)` for each index below `count`, on the host's threads.
    template <class Body> void parallel_for(std::size_t count, Body body) const {
        throw_if_failed(
            raw_->parallel_for(raw_->context, count, &body, [](void* self, std::size_t index) {
                return to_status([&] { (*static_cast<Body*>(self))(index); });
            }));
    }
    /// Visits the pieces of a file, folder, glob or archive.
    template <class Visit> void read_pieces(const std::string& path, Visit visit) const {
        throw_if_failed(raw_->read_pieces(raw_->context, path.c_str(), as_visitor(visit)));
    }
    /// Writes a MIDI file.
    void write_piece(const std::string& path, const Piece& piece) const {
        throw_if_failed(raw_->write_piece(raw_->context, path.c_str(), &piece.abi()));
    }

private:
    const rostrum_host* raw_;
};

} // namespace rostrum
