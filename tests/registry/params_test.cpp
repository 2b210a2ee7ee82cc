#include "support/errors.hpp"

#include <registry/params.hpp>
#include <rostrum/detail/params.hpp>
#include <support/json_text.hpp>

namespace rostrum::test {
namespace {

struct Declared {
    int order = 3;
    std::string weight = "length";
    std::optional<double> minutes;
    std::vector<std::string> files;
    std::vector<std::string> tracks;
    static constexpr std::tuple params{
        param(&Declared::order, "order", "").range(1, 8),
        param(&Declared::weight, "weight", "").choices("length,velocity").preset("old", "velocity"),
        param(&Declared::minutes, "minutes", ""), param(&Declared::files, "files", "").path(),
        param(&Declared::tracks, "tracks", "")};
};

/// Through the C interface and a manifest's text, as a real plugin's declarations travel.
Value checked(const char* json, const registry::ParamContext& context = {}) {
    const auto specs = registry::describe_params(detail::ParamTable::of<Declared>().pointers);
    return check_params(registry::params_from(parse_json(to_json(to_value(specs)))),
                        parse_json(json), context);
}

std::string refusal(const char* json) {
    return message_of<UsageError>([&] { checked(json); });
}

} // namespace

TEST(Params, ReachTheStructWithDefaultsPresetsAndPaths) {
    const auto made = detail::with_params<Declared>(
        checked(R"({"order": 5.0, "files": "a"})", {"old", "/graphs"}));
    EXPECT_EQ(made.order, 5);
    EXPECT_EQ(made.weight, "velocity");
    EXPECT_EQ(made.minutes, std::nullopt);
    EXPECT_EQ(made.files, std::vector<std::string>{"/graphs/a"});
    EXPECT_EQ(checked(R"({"weight": "length"})", {"old"})["weight"], "length");
}

TEST(Params, TakeNamesButNotPathsWithCommasAsAList) {
    const Value values = checked(R"({"tracks": "MELODY, PIANO", "files": "/a,b"})");
    EXPECT_EQ(values["tracks"], Value::list({"MELODY", "PIANO"}));
    EXPECT_EQ(values["files"], Value::list({"/a,b"}));
}

TEST(Params, AreRefusedWithWhatWouldDo) {
    EXPECT_TRUE(holds(refusal(R"({"ordre": 1})"), {"'ordre'", "did you mean 'order'"}));
    EXPECT_TRUE(holds(refusal(R"({"order": 9})"), {"'order'", "from 1 to 8"}));
    EXPECT_TRUE(holds(refusal(R"({"order": 2.5})"), {"an integer"}));
    EXPECT_TRUE(holds(refusal(R"({"order": "2"})"), {"an integer"}));
    EXPECT_TRUE(holds(refusal(R"({"order": null})"), {"an integer"}));
    EXPECT_TRUE(holds(refusal(R"({"weight": "lenght"})"), {"did you mean 'length'"}));
}

} // namespace rostrum::test
