#pragma once

#include "support/places.hpp"

#include <filesystem>

namespace rostrum::test {

/// The ports and the sanitizers cannot load the FluidSynth that `./run` sets up.
inline bool can_render() {
    return build_dir().filename() == "build" &&
           std::filesystem::exists(source_dir() / ".env-soundfont");
}

} // namespace rostrum::test

#define SKIP_WITHOUT_FLUIDSYNTH()       \
    if (!::rostrum::test::can_render()) \
    GTEST_SKIP() << "skipped: needs the FluidSynth of ./run build"
