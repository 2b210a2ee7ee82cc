#include "kinds.hpp"
#include "support/errors.hpp"

#include <support/json_text.hpp>

namespace rostrum::test {
namespace {

/// Lists the fields of a tree, and of each list its first item alone.
void list_fields(Value& tree, std::vector<Value*>& fields) {
    fields.push_back(&tree);
    for (Value& item : tree.mutable_items().first(
             tree.is_object() ? tree.size() : std::min<std::size_t>(tree.items().size(), 1)))
        list_fields(item, fields);
}

class DamagedModel : public EveryKind {
protected:
    /// Returns whether the model was refused. Otherwise it must have written sound pieces.
    bool is_refused() const {
        try {
            for (Score& piece : sample()) formats::write_midi(piece.view());
            return false;
        } catch (const Error& error) {
            const std::string message = error.what();
            const bool is_clear =
                message.find("is damaged") != std::string::npos ||
                message.find("weights are of another network") != std::string::npos ||
                message.find(rig.model.folder) != std::string::npos;
            EXPECT_TRUE(is_clear) << message << "\n" << to_json(rig.model.state);
            return true;
        }
    }
};

TEST_P(DamagedModel, IsRefusedClearlyOrStillSamples) {
    ASSERT_FALSE(is_refused());
    const std::vector<Value> wrong{0,
                                   -1,
                                   1,
                                   3,
                                   0.5,
                                   127,
                                   100'000,
                                   1LL << 31,
                                   1LL << 40,
                                   1e300,
                                   -1e300,
                                   nullptr,
                                   "x",
                                   true,
                                   Value::list(),
                                   Value::list({0}),
                                   Value::object()};
    const Value sound = rig.model.state;
    Random random(1);
    std::size_t refused = 0;
    for (std::size_t field = 0, count = 1; field < count; ++field) {
        for (const std::size_t choice :
             {0UL, 1UL, random.below(wrong.size()), random.below(wrong.size())}) {
            rig.model.state = sound;
            std::vector<Value*> fields;
            list_fields(rig.model.state, fields);
            count = fields.size();
            *fields[field] = wrong[choice];
            refused += is_refused() ? 1 : 0;
        }
    }
    EXPECT_GT(refused, 0U);

    rig.model.state = sound;
    for (const char* name : {"tokens.txt", "database.safetensors"}) {
        const fs::path file = fs::path(rig.model.folder) / name;
        if (!fs::exists(file)) continue;
        const std::string bytes = read_file(file);
        for (int round = 0; round < 200; ++round) {
            std::string changed = bytes;
            changed[random.below(bytes.size())] = static_cast<char>(random.below(256));
            write_file(file, changed);
            is_refused();
        }
    }
}

INSTANTIATE_TEST_SUITE_P(Kinds, DamagedModel, testing::ValuesIn(model_kinds()),
                         testing::PrintToStringParamName());

TEST(DamagedState, IsNamedByItsField) {
    GeneratorRig rig("markov");
    rig.train(scale_tunes(2, 1));
    const Value sound = rig.model.state;
    rig.model.state["steps_per_quarter"] = 0;
    EXPECT_TRUE(
        holds(message_of([&] { rig.sample(1); }), {"state.steps_per_quarter is 0, but must be 4"}));
    rig.model.state = sound;
    rig.model.state["styles"]["bars"] = Value::list({8, -1});
    EXPECT_TRUE(
        holds(message_of([&] { rig.sample(1); }), {"state.styles.bars[1] is -1, but must be"}));
    rig.model.state["styles"]["bars"] = Value::list({8, 5'000'000});
    EXPECT_TRUE(holds(message_of([&] { rig.sample(1); }), {"state.styles.bars must be lengths"}));
}

} // namespace
} // namespace rostrum::test
