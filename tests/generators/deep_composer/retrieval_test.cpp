#include "deep_composer/code_index.hpp"

#include <rostrum/random.hpp>

#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <algorithm>

namespace rostrum::generators::composer {
namespace {

TEST(Retrieval, DistanceCountsDigitsAndNotBits) {
    Code code;
    code.set(0, 3);
    code.set(5, 1);
    code.set(63, 2);
    EXPECT_EQ(distance(code, Code{}), 3);
    EXPECT_EQ(distance(code, code), 0);
}

std::vector<Match> nearest_by_sorting(const std::vector<Code>& codes, const Code& query,
                                      std::size_t count) {
    std::vector<Match> all;
    all.reserve(codes.size());
    for (std::uint32_t index = 0; index < codes.size(); ++index)
        all.push_back({distance(codes[index], query), index});
    std::ranges::sort(all);
    const int limit = count < all.size() ? all[count - 1].distance : max_digits;
    std::erase_if(all, [&](const Match& match) { return match.distance > limit; });
    return all;
}

TEST(Retrieval, EveryInstructionSetFindsTheNearestAndTheirTies) {
    Random random(1);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
        hwy::SetSupportedTargetsForTest(target);
        for (const std::size_t size : {0, 1, 7, 8, 9, 1001}) {
            // Short codes tie often.
            const std::uint64_t used = size % 2 == 0 ? ~0ULL : 0xffULL;
            std::vector<Code> codes(size);
            CodeIndex index;
            for (Code& code : codes) index.add(code = {random.next() & used, random.next() & used});
            for (const std::size_t count : {1, 5, 64}) {
                const Code query{random.next() & used, random.next() & used};
                EXPECT_TRUE(index.nearest(query, count) == nearest_by_sorting(codes, query, count))
                    << hwy::TargetName(target) << ": " << count << " of " << size;
            }
        }
    }
    hwy::SetSupportedTargetsForTest(0);
}

} // namespace
} // namespace rostrum::generators::composer
