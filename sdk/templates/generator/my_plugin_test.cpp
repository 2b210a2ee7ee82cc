#include "my_plugin.cpp"

#include <rostrum/expect.hpp>

ROSTRUM_TEST {
    std::vector<double> only_middle_c(128);
    only_middle_c[60] = 5;
    rostrum::Random random(1);
    ROSTRUM_EXPECT(MyPlugin::draw(only_middle_c, random) == 60);
}
