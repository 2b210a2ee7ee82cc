#include "my_plugin.cpp"

#include <rostrum/builder.hpp>
#include <rostrum/expect.hpp>

ROSTRUM_TEST {
    std::vector<std::size_t> counts;
    rostrum::TransformJob job{rostrum::Random(1),
                              [&](rostrum::Score& score) { counts.push_back(score.notes.size()); }};
    auto tune = rostrum::PieceBuilder().melody({60, 62, 67}).build();
    MyPlugin{.share = 0}.apply(tune, job);
    MyPlugin{.share = 1}.apply(tune, job);
    ROSTRUM_EXPECT(counts.size() == 2 && counts[0] == 3 && counts[1] == 0);
}
