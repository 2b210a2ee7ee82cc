#pragma once

#include "kit/tokenisers/tokeniser.hpp"
#include "kit/tokens/example.hpp"

#include <functional>
#include <memory>

namespace rostrum::generators {

/// Starts the tracker whose cues a network reads, the latest token first.
using Cues = std::function<std::unique_ptr<Tracker>(const Setting&)>;

/// The latest token and any given part and, if they are `musical`, the tokeniser's own cues. The
/// tokeniser must outlive them.
Cues cues_of(const Tokeniser& tokeniser, bool musical = true);

/// A place in a sequence. Training and sampling both take the network's inputs from it, so they
/// cannot disagree, and it describes a place before it is told the token there.
class Cursor {
public:
    explicit Cursor(std::unique_ptr<Tracker> tracker) : tracker_(std::move(tracker)) {}
    Cursor(const Cursor& other) : tracker_(other.tracker_->clone()) {}
    Cursor(Cursor&&) = default;

    void accept(Token token) { tracker_->accept(token); }

    /// Appends one position. Returns the embedding rows that such positions need.
    int describe(Inputs& inputs) const {
        CueList cues(inputs.symbols);
        tracker_->describe(cues);
        inputs.echoes.push_back(tracker_->echo());
        return cues.count();
    }

    /// Moves over the tokens, and returns them as an example.
    Example read(std::span<const Token> tokens, std::size_t first_position = 0) {
        Example example{.targets = {tokens.begin(), tokens.end()},
                        .first_position = first_position};
        for (const Token token : tokens) {
            describe(example.inputs);
            accept(token);
        }
        return example;
    }

private:
    std::unique_ptr<Tracker> tracker_;
};

/// The sizes of a network that reads these cues.
InputShape input_shape(const Tokeniser& tokeniser, const Cues& cues, bool has_given_part);

} // namespace rostrum::generators
