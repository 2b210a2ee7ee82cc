#include "cli/command.hpp"
#include "cli/table.hpp"

namespace rostrum::cli {
namespace {

int render_pieces(const Call& call) {
    Value params = Value::object();
    for (const std::string name : {"soundfont", "encoding", "loudness"}) {
        if (call.has("--" + name)) params[name] = call.one("--" + name);
    }
    Table table{{"set", "name", "file"}};
    for (const auto& [set, name, file] :
         call.engine().render({call.sets("PATH"), params, call.one("--out")}))
        table.rows.push_back({set, name, file.string()});
    table.print(call.format);
    return 0;
}

} // namespace

Commands render_commands() {
    return {{"render",
             "Write each piece as a WAV or MP3 file, played on a General MIDI SoundFont.",
             {{"PATH", "The pieces: files, folders, quoted globs or archives.", Option::many, true},
              {"--out", "The folder for the sound.", Option::one, true},
              {"--soundfont",
               "An .sf2 or .sf3 file. The default is ROSTRUM_SOUNDFONT, or the installed one."},
              {"--encoding", "wav (the default) or mp3."},
              {"--loudness", "written (the default), or even to make all pieces equally loud."}},
             render_pieces}};
}

} // namespace rostrum::cli
