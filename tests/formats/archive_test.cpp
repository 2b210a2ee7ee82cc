#include "reading.hpp"
#include "support/places.hpp"

#include <gtest/gtest.h>

namespace rostrum::formats::test {
namespace {

Members unpack(std::string_view packed) {
    Members members;
    Archive archive = Archive::in_memory(packed);
    while (const auto name = archive.next()) {
        members.emplace_back(*name, archive.read());
    }
    EXPECT_EQ(archive.next(), std::nullopt) << "the end is no error, however often it is met";
    return members;
}

TEST(Files, FormatFollowsTheExtensionInAnyCase) {
    EXPECT_EQ(format_of("a/b.MID"), Format::midi);
    EXPECT_EQ(format_of("b.Abc"), Format::abc);
    EXPECT_EQ(format_of("b.mxl"), Format::musicxml);
    EXPECT_TRUE(is_archive("b.TAR.GZ"));
    EXPECT_FALSE(is_archive("b.mxl"));
    EXPECT_EQ(format_of("b.mid.txt"), std::nullopt);
    EXPECT_EQ(format_of("mid"), std::nullopt);
}

TEST(Archives, EveryTypeGivesItsFilesInOrder) {
    const std::string long_content = repeated("0123456789", 20'000);
    for (const char* extension : {".zip", ".tar", ".tar.gz", ".tar.bz2", ".tar.xz", ".7z"}) {
        EXPECT_EQ(
            unpack(pack(extension,
                        {{"./b.mid", long_content}, {"folder/", ""}, {"folder/a.abc", "K:C"}})),
            (Members{{"b.mid", long_content}, {"folder/a.abc", "K:C"}}))
            << extension;
    }
}

TEST(Archives, NamesKeepTheirUnicode) {
    std::string zip = pack(".zip", {{"曲é.mid", "x"}});
    // Set the flag that declares names to be UTF-8, in both of the file's headers.
    zip.at(7) |= 8;
    zip.at(zip.find("PK\1\2") + 9) |= 8;
    EXPECT_EQ(unpack(zip), (Members{{"曲é.mid", "x"}}));
    EXPECT_EQ(unpack(pack(".zip", {{"caf\xE9s.mid", "x"}})).at(0).first.substr(0, 6), "caf\uFFFD");
}

TEST(Archives, DamageIsAnError) {
    EXPECT_THROW(Archive("no such file.zip"), FormatError);
    EXPECT_THROW(unpack("This is no archive."), FormatError);
    const std::string tar = pack(".tar", {{"a.mid", std::string(5000, 'x')}});
    EXPECT_THROW(unpack(tar.substr(0, 3000)), FormatError);
}

TEST(Archives, ADamagedFileOfAZipDoesNotHideTheNext) {
    std::string zip = pack(".zip", {{"a.mid", repeated("abcdefg", 99)}, {"b.mid", "whole"}});
    zip.at(zip.find("PK\7\10") - 8) ^= 0x55;
    Archive archive = Archive::in_memory(zip);
    EXPECT_EQ(archive.next(), "a.mid");
    EXPECT_THROW(archive.read(), FormatError);
    EXPECT_EQ(archive.next(), "b.mid");
    EXPECT_EQ(archive.read(), "whole");
}

TEST(Archive, ReadsOnPastADamagedHeader) {
    std::string zip = pack(".zip", {{"a.mid", "1"}, {"b.mid", "2"}, {"c.mid", "3"}});
    zip[zip.find("PK\3\4", 1) + 2] = '?';
    Archive archive = Archive::in_memory(zip);
    EXPECT_EQ(archive.next(), "a.mid");
    EXPECT_THROW(archive.next(), FormatError);
    ASSERT_TRUE(archive.can_go_on());
    EXPECT_EQ(archive.next(), "c.mid");
    EXPECT_EQ(archive.read(), "3");
}

TEST(Archive, CountsEveryDamagedHeader) {
    std::string zip = pack(".zip", {{"a", "1"}, {"b", "2"}, {"c", "3"}, {"d", "4"}});
    zip[0] = '?';
    zip[zip.find("PK\3\4", zip.find("PK\3\4") + 1)] = '?';
    const rostrum::test::Scratch scratch;
    Archive archive(scratch.write("damaged.zip", zip));
    EXPECT_THROW(archive.next(), FormatError);
    EXPECT_EQ(archive.next(), "b");
    EXPECT_EQ(archive.next(), "d");
    EXPECT_THROW(archive.next(), FormatError);
    ASSERT_TRUE(archive.can_go_on());
    EXPECT_EQ(archive.next(), std::nullopt);
}

} // namespace
} // namespace rostrum::formats::test
