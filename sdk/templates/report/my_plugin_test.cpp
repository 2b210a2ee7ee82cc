#include "my_plugin.cpp"

#include <rostrum/expect.hpp>

ROSTRUM_TEST {
    rostrum::Value results;
    results["ranking"].push_back(rostrum::Value::object({{"candidate", "a,b"}, {"score", 0.5}}));
    ROSTRUM_EXPECT(MyPlugin::scores(results) == "candidate,score\n\"a,b\",0.500000\n");
}
