#include "store/cache.hpp"
#include "store/output.hpp"
#include "support/errors.hpp"
#include "support/places.hpp"

namespace rostrum::test {
namespace {

void publish(const Scratch& folder, const std::vector<std::string>& names,
             const std::string& bytes) {
    store::Output output(folder.path(), "test");
    for (const std::string& name : names) output.write(name, bytes);
    output.publish();
}

} // namespace

TEST(Output, ReplacesItsOwnSetAndNothingElse) {
    const Scratch folder;
    folder.write("mine.txt", "the user's");
    publish(folder, {"a", "sub/b"}, "first");
    publish(folder, {"a"}, "second");
    EXPECT_EQ(read_file(folder / "a"), "second");
    EXPECT_FALSE(fs::exists(folder / "sub/b"));
    EXPECT_TRUE(holds(message_of([&] { publish(folder, {"a", "mine.txt"}, "third"); }),
                      {"will not replace", "mine.txt"}));
    EXPECT_EQ(read_file(folder / "a"), "second");
    folder.write("a", "edited since");
    EXPECT_THROW(publish(folder, {"a"}, "fourth"), Error);
    EXPECT_THROW(publish(folder, {"../outside"}, ""), Error);
}

TEST(Output, KnowsAFileThatGrewAsItsOwn) {
    const Scratch folder;
    for (int run = 0; run < 2; ++run) {
        store::Output output(folder.path(), "test");
        for (const char* part : {"lost", " too"}) output.write("a", part, WriteMode::append);
        output.write("a", "one");
        for (const char* part : {", two", ", three"}) output.write("a", part, WriteMode::append);
        output.publish();
        EXPECT_EQ(read_file(folder / "a"), "one, two, three");
    }
}

TEST(Output, OwnersShareAFolderButNoFile) {
    const Scratch folder;
    store::Output first(folder.path(), "first");
    store::Output second(folder.path(), "second");
    first.write("a", "the first's");
    second.write("a", "the second's");
    first.publish();
    EXPECT_TRUE(holds(message_of([&] { second.publish(); }), {"will not replace"}));
    EXPECT_EQ(read_file(folder / "a"), "the first's");
}

TEST(Cache, BuildsOnceRebuildsDamageAndKeepsCheckpointsForARetry) {
    const Scratch folder;
    int builds = 0;
    const auto obtain = [&](const store::Cache::Build& build) {
        return store::Cache(folder.path()).obtain("key", "label", build);
    };
    EXPECT_THROW(obtain([](const fs::path& content, const fs::path& checkpoints) {
                     write_file(content / "half", "");
                     write_file(checkpoints / "step", "7");
                     throw Error("killed");
                 }),
                 Error);
    const auto resumed = obtain([](const fs::path& content, const fs::path& checkpoints) {
        fs::copy(checkpoints / "step", content);
    });
    EXPECT_EQ(read_file(resumed.folder / "step"), "7");
    EXPECT_FALSE(fs::exists(resumed.folder / "half"));
    const auto count = [&](const auto&, const auto&) { ++builds; };
    EXPECT_TRUE(obtain(count).was_cached);
    write_file(resumed.folder / "step", "8");
    EXPECT_FALSE(obtain(count).was_cached);
    EXPECT_EQ(builds, 1);
}

TEST(Cache, IsNotPrunedUnderARun) {
    const Scratch folder;
    const store::Cache other(folder.path());
    {
        store::Cache running(folder.path());
        running.obtain("key", "label", [](const auto&, const auto&) {});
        EXPECT_THROW(other.prune(0), Error);
    }
    EXPECT_EQ(other.prune(1).size(), 0);
    EXPECT_EQ(other.prune(0).size(), 1);
    EXPECT_EQ(other.list().size(), 0);
}

} // namespace rostrum::test
