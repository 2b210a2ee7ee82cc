#include "my_plugin.cpp"

#include <rostrum/builder.hpp>
#include <rostrum/expect.hpp>

ROSTRUM_TEST {
    auto target = rostrum::PieceBuilder().melody({60, 62, 64, 65}).build();
    auto output = rostrum::PieceBuilder().melody({60, 64}, 2).build();
    ROSTRUM_EXPECT(MyPlugin{}(output.view(), target.view()) == 0.5);

    auto silence = rostrum::PieceBuilder().build();
    ROSTRUM_EXPECT(MyPlugin{}(output.view(), silence.view()) == std::nullopt);
}
