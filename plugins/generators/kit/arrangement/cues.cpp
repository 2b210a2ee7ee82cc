#include "kit/arrangement/cues.hpp"

#include "kit/arrangement/cue_groups.hpp"

namespace rostrum::generators::arrangement {
namespace {

class DraftCues final : public Copyable<DraftCues> {
public:
    explicit DraftCues(std::shared_ptr<const Commission> commission)
        : view_(std::move(commission)) {}

    void accept(Token token) override { view_.accept(token); }
    Token echo() const override { return view_.echo(); }

    void describe(CueList& cues) const override {
        const Role& role = view_.role();
        const int kind = role.is_drums ? 1 : role.is_harmony ? 2 : 0;
        cues.add((3 * static_cast<int>(view_.draft().stage())) + kind, 0, 20);
        describe_bar(view_, cues);
        describe_line(view_, cues);
        describe_context(view_, cues);
    }

private:
    Viewpoint view_;
};

} // namespace

std::unique_ptr<Tracker> track_draft(std::shared_ptr<const Commission> commission) {
    return std::make_unique<DraftCues>(std::move(commission));
}

} // namespace rostrum::generators::arrangement
