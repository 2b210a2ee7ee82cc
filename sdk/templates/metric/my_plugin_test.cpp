#include "my_plugin.cpp"

#include <rostrum/builder.hpp>
#include <rostrum/expect.hpp>

ROSTRUM_TEST {
    auto tune = rostrum::PieceBuilder().melody({60, 62, 67}).build();
    ROSTRUM_EXPECT(MyPlugin{}(tune.view()) == 0.5);

    auto one_note = rostrum::PieceBuilder().note(60).build();
    ROSTRUM_EXPECT(MyPlugin{}(one_note.view()) == std::nullopt);
}
