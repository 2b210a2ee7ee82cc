// Short ways to write ABC and MusicXML in tests.
#pragma once

#include "reading.hpp"

namespace rostrum::formats::test {

/// An ABC tune in 2/4 and C with quarters for units, unless `header` says otherwise.
inline Score tune(const std::string& music, const std::string& header = "K:C") {
    return read_piece(Format::abc, "X:1\nM:2/4\nL:1/4\n" + header + "\n" + music + "\n");
}

inline std::string pitches(const std::string& music, const std::string& header = "K:C") {
    return names_of(tune(music, header));
}

/// The melody's letters alone.
inline std::string letters(const std::string& music, const std::string& header = "K:C") {
    std::string names = pitches(music, header);
    std::erase_if(names, [](char c) { return c < 'A'; });
    return names;
}

inline std::vector<Tick> lengths(const std::string& music, const std::string& header = "K:C") {
    std::vector<Tick> ticks;
    for (const auto& [start, end, pitch] : notes_of(tune(music, header))) {
        ticks.push_back(end - start);
    }
    return ticks;
}

inline std::string tag(const std::string& name, const std::string& content) {
    return "<" + name + ">" + content + "</" + name + ">";
}

inline std::string note(const std::string& step, int duration = 4, const std::string& more = "") {
    return tag("note", more + tag("pitch", tag("step", step) + tag("octave", "4")) +
                           tag("duration", std::to_string(duration)));
}

inline std::string measure(const std::string& content) {
    return tag("measure", content);
}

inline Score score_of(const std::vector<std::string>& parts) {
    return read_piece(Format::musicxml, musicxml_file(parts));
}

inline std::string barline(const std::string& content) {
    return tag("barline", content);
}

inline std::string backup(int duration) {
    return tag("backup", tag("duration", std::to_string(duration)));
}

inline std::string direction(const std::string& content) {
    return tag("direction", tag("direction-type", content));
}

} // namespace rostrum::formats::test
