#pragma once

#include <rostrum/piece.hpp>

#include <memory>
#include <utility>
#include <vector>

namespace rostrum {

/// An output and its target, without what the model was given. It is valid during the call that
/// received it.
class Pair {
public:
    explicit Pair(const rostrum_pair& raw) : raw_(&raw) {}

    Piece output() const { return Piece(*raw_->output); }
    Piece target() const { return Piece(*raw_->target); }
    /// The target with the tracks that are not compared, such as a given melody. Those are
    /// `is_given`.
    Piece setting() const { return Piece(*raw_->setting); }

    /// `T(pair)`, made once for all the metrics of one library that ask for it.
    template <class T> const T& shared() const {
        return *static_cast<const T*>(raw_->shared(
            raw_, [](const rostrum_pair* raw) -> void* { return new T(Pair(*raw)); },
            [](void* made) { delete static_cast<T*>(made); }));
    }

    const rostrum_pair& abi() const { return *raw_; }

private:
    const rostrum_pair* raw_;
};

/// Makes a `Pair` of pieces that outlive it.
class PairOf {
public:
    PairOf(const Piece& output, const Piece& target) : PairOf(output, target, target) {}
    PairOf(const Piece& output, const Piece& target, const Piece& setting)
        : raw_{sizeof(rostrum_pair), &output.abi(), &target.abi(), &setting.abi(), this, &share} {}
    PairOf(const PairOf&) = delete;
    PairOf& operator=(const PairOf&) = delete;

    Pair view() const { return Pair(raw_); }

private:
    using Make = void* (*)(const rostrum_pair*);

    static void* share(const rostrum_pair* raw, Make make, void (*destroy)(void*)) {
        auto& derived = static_cast<const PairOf*>(raw->owner)->derived_;
        for (const auto& [maker, made] : derived) {
            if (maker == make) return made.get();
        }
        std::unique_ptr<void, void (*)(void*)> made(make(raw), destroy);
        return derived.emplace_back(make, std::move(made)).second.get();
    }

    rostrum_pair raw_;
    mutable std::vector<std::pair<Make, std::unique_ptr<void, void (*)(void*)>>> derived_;
};

} // namespace rostrum
