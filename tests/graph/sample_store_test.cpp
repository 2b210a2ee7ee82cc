#include "graph/sample_store.hpp"
#include "support/errors.hpp"
#include "support/tunes.hpp"

namespace rostrum::test {

TEST(SampleStore, GivesTheSamePiecesFromMemoryAsFromTheDisk) {
    std::vector<std::string> digests;
    for (const std::size_t max_bytes : {0, 10'000, 1'000'000}) {
        const Scratch folder;
        graph::SampleStore samples(20, max_bytes, [&] { return folder.path(); });
        for (std::size_t index = 20; index-- > 0;)
            samples.add(index, conformance::ordinary_piece(index).view());
        EXPECT_LE(samples.bytes_in_memory(), max_bytes);
        EXPECT_EQ(fs::is_empty(folder.path()), max_bytes == 1'000'000);
        digests.push_back(std::move(samples).corpus().digest());
    }
    EXPECT_EQ(digests, std::vector(3, digests.front()));
}

} // namespace rostrum::test
