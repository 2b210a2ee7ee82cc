#include "kit/cues/cursor.hpp"

namespace rostrum::generators {
namespace {

class LatestAndGiven final : public Tracker {
public:
    LatestAndGiven(const Tokeniser& tokeniser, const Setting& setting, bool musical)
        : vocabulary_(tokeniser.vocabulary()), latest_(vocabulary_),
          tracker_(tokeniser.track(setting)), given_(setting.given),
          given_from_(setting.given_from), musical_(musical) {}

    LatestAndGiven(const LatestAndGiven& other)
        : vocabulary_(other.vocabulary_), latest_(other.latest_), tracker_(other.tracker_->clone()),
          given_(other.given_), given_from_(other.given_from_), musical_(other.musical_) {}

    std::unique_ptr<Tracker> clone() const override {
        return std::make_unique<LatestAndGiven>(*this);
    }

    void accept(Token token) override {
        latest_ = token;
        tracker_->accept(token);
    }

    void describe(CueList& cues) const override {
        cues.add(latest_, 0, vocabulary_);
        if (musical_) tracker_->describe(cues);
        if (given_) given_->describe(cues, given_from_ + tracker_->now());
    }

    Token echo() const override { return musical_ ? tracker_->echo() : no_token; }

private:
    int vocabulary_;
    Token latest_; ///< At the start, a symbol of its own
    std::unique_ptr<Tracker> tracker_;
    std::shared_ptr<const GivenPart> given_;
    int given_from_;
    bool musical_;
};

} // namespace

Cues cues_of(const Tokeniser& tokeniser, bool musical) {
    return [&tokeniser, musical](const Setting& setting) {
        return std::make_unique<LatestAndGiven>(tokeniser, setting, musical);
    };
}

InputShape input_shape(const Tokeniser& tokeniser, const Cues& cues, bool has_given_part) {
    Setting any;
    if (has_given_part)
        any.given = std::make_shared<const GivenPart>(std::vector<StepNote>{}, 0, 1);
    Inputs probe;
    const int symbols = Cursor(cues(any)).describe(probe);
    return {.vocabulary = static_cast<std::size_t>(tokeniser.vocabulary()),
            .cues = probe.symbols.size(),
            .symbols = static_cast<std::size_t>(symbols)};
}

} // namespace rostrum::generators
