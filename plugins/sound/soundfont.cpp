#include "soundfont.hpp"

#include <rostrum/error.hpp>

#include <boost/dll/runtime_symbol_info.hpp>

namespace rostrum::sound {

std::filesystem::path find_soundfont(std::optional<std::string> named) {
    namespace fs = std::filesystem;
    const std::string advice =
        ". Name a General MIDI .sf2 or .sf3 file with --soundfont or ROSTRUM_SOUNDFONT, or get a "
        "free one: `./run build` fetches one in a checkout, and Debian and Ubuntu have the package "
        "`fluid-soundfont-gm`";
    if (const char* variable = std::getenv("ROSTRUM_SOUNDFONT");
        !named && variable != nullptr && *variable != 0)
        named = variable;
    if (named) {
        if (fs::is_regular_file(*named)) return *named;
        throw UsageError("there is no SoundFont at " + *named + advice);
    }
    const fs::path prefix = boost::dll::this_line_location().parent_path() / "../../..";
    for (const fs::path& file :
         {prefix / "share/soundfonts/default.sf2", fs::path("/usr/share/soundfonts/default.sf2"),
          fs::path("/usr/share/sounds/sf2/default-GM.sf2"),
          fs::path("/usr/share/sounds/sf3/default-GM.sf3")}) {
        if (fs::is_regular_file(file)) return fs::canonical(file);
    }
    throw Error("no SoundFont is installed" + advice);
}

} // namespace rostrum::sound
