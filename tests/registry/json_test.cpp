#include "support/errors.hpp"

#include <support/json_text.hpp>

namespace rostrum::test {

TEST(Json, ReadsAFileAsPeopleSaveIt) {
    EXPECT_EQ(parse_json("\xEF\xBB\xBF// note\r\n{\"a\": /* x */ [1, 2.5]}\r\n"),
              Value::object({{"a", Value::list({1, 2.5})}}));
}

TEST(Json, NamesWhatIsWrong) {
    EXPECT_TRUE(holds(message_of([] { parse_json("{\n\"a\": 1,\n}"); }), {"line 3"}));
    EXPECT_TRUE(
        holds(message_of([] { parse_json(R"({"a": 1, "a": 2})"); }), {"'a' appears twice"}));
    EXPECT_TRUE(holds(message_of([] { parse_json(std::string(1'000'000, '[')); }), {"64 deep"}));
}

TEST(Json, WritesStrayBytesAndControlsAsHarmlessText) {
    EXPECT_EQ(to_json("\"\\\n\x1B\xFF é\u009B\xC3"), "\"\\\"\\\\\\n\\u001b\uFFFD é\\u009b\uFFFD\"");
}

TEST(Json, NumbersKeepTheirType) {
    const Value read =
        parse_json(to_json(Value::list({1, 1.0, 1e21, std::vector{0.5, std::nan("")}})));
    EXPECT_EQ(to_json(read), "[1,1.0,1e+21,[0.5,null]]");
}

} // namespace rostrum::test
