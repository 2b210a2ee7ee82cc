#pragma once

#include "kit/tokenisers/encoding.hpp"
#include "kit/tokens/example.hpp"

#include <memory>

namespace rostrum::generators {

/// A place in a sequence. Training and sampling both take the network's inputs from it, so they
/// cannot disagree, and it describes a place before it is told the token there.
class Cursor {
public:
    /// Without `musical`, the only cues are the latest token and the given part.
    Cursor(const Encoding& encoding, Setting setting, bool musical)
        : vocabulary_(encoding.vocabulary()), latest_(vocabulary_),
          tracker_(encoding.track(setting)), setting_(std::move(setting)), musical_(musical) {}

    Cursor(const Cursor& other)
        : vocabulary_(other.vocabulary_), latest_(other.latest_), tracker_(other.tracker_->clone()),
          setting_(other.setting_), musical_(other.musical_) {}
    Cursor(Cursor&&) = default;

    void accept(Token token) {
        latest_ = token;
        tracker_->accept(token);
    }

    /// Appends one position. Returns the embedding rows that such positions need.
    int describe(Inputs& inputs) const {
        CueList cues(inputs.symbols);
        cues.add(latest_, 0, vocabulary_);
        if (musical_) tracker_->describe(cues);
        if (setting_.given) setting_.given->describe(cues, setting_.given_from + tracker_->now());
        inputs.echoes.push_back(musical_ ? tracker_->echo() : no_token);
        return cues.count();
    }

    /// Sets the sizes of a network's input and output.
    void fit(auto& shape) const {
        Inputs probe;
        shape.symbols = describe(probe);
        shape.cues = probe.symbols.size();
        shape.vocabulary = vocabulary_;
    }

    /// Moves over the tokens, and returns them as an example.
    Example read(std::span<const Token> tokens, std::size_t first_position) {
        Example example{.targets = {tokens.begin(), tokens.end()},
                        .first_position = first_position};
        for (const Token token : tokens) {
            describe(example.inputs);
            accept(token);
        }
        return example;
    }

private:
    int vocabulary_;
    Token latest_; ///< At the start, a symbol of its own
    std::unique_ptr<Tracker> tracker_;
    Setting setting_;
    bool musical_;
};

} // namespace rostrum::generators
