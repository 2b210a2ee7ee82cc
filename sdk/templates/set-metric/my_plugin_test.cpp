#include "my_plugin.cpp"

#include <rostrum/expect.hpp>

ROSTRUM_TEST {
    ROSTRUM_EXPECT(MyPlugin::covered(0b0011, 0b0110) == 0.5);
    ROSTRUM_EXPECT(MyPlugin::covered(0b0000, 0b0110) == std::nullopt);
}
