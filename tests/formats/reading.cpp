#include "reading.hpp"

#include <archive.h>
#include <archive_entry.h>

#include <sstream>

namespace rostrum::formats::test {

Members tunes_of(std::string_view abc) {
    Members tunes;
    split_abc(abc, [&](std::string label, std::string tune) {
        tunes.emplace_back(std::move(label), std::move(tune));
    });
    return tunes;
}

Score read_piece(Format format, std::string_view bytes) {
    Score score;
    if (format == Format::abc) {
        decode(tunes_of(bytes).at(0).second, format, score);
    } else {
        decode(bytes, format, score);
    }
    score.normalise();
    return score;
}

std::string refusal(Format format, std::string_view bytes) {
    try {
        read_piece(format, bytes);
        return "accepted";
    } catch (const FormatError& error) {
        return error.what();
    }
}

Notes notes_of(const Score& score, std::uint32_t track) {
    Notes notes;
    for (const Note& note : score.notes) {
        if (note.track == track) {
            notes.push_back({note.start, note.end, note.pitch});
        }
    }
    return notes;
}

Metres metres_of(const Score& score) {
    Metres metres;
    for (const Metre& metre : score.metres) {
        metres.push_back({metre.tick, metre.numerator, metre.denominator});
    }
    return metres;
}

std::string names_of(const Score& score, std::uint32_t track) {
    constexpr std::array letters{"C", "C#", "D", "Eb", "E", "F", "F#", "G", "G#", "A", "Bb", "B"};
    std::string names;
    for (const auto& [start, end, pitch] : notes_of(score, track)) {
        names += names.empty() ? "" : " ";
        names +=
            letters.at(static_cast<std::size_t>(pitch % 12)) + std::to_string((pitch / 12) - 1);
    }
    return names;
}

std::string describe(const Score& score) {
    std::ostringstream text;
    const auto line = [&](const auto&... fields) { ((text << fields << ' '), ...) << '\n'; };
    line("resolution", score.ticks_per_quarter, "primer", score.primer_end);
    for (const auto& track : score.tracks) {
        line("track", track.name, +track.program, track.is_drums, track.position);
    }
    for (const Note& note : score.notes) {
        line("note", note.track, note.start, note.end, +note.pitch, +note.velocity);
    }
    for (const Tempo& tempo : score.tempos) {
        line("tempo", tempo.tick, tempo.seconds_per_quarter);
    }
    for (const Metre& metre : score.metres) {
        line("metre", metre.tick, metre.numerator, metre.denominator);
    }
    for (const KeySignature& key : score.keys) {
        line("key", key.tick, key.sharps, key.is_minor);
    }
    std::vector<Pedal> pedal = score.pedal;
    std::ranges::stable_sort(pedal, {}, &Pedal::track);
    for (const Pedal& event : pedal) {
        line("pedal", event.track, event.tick, +event.value);
    }
    for (const auto& marker : score.markers) {
        line("marker", marker.tick, marker.text);
    }
    return text.str();
}

std::string bytes(std::initializer_list<int> values) {
    return {values.begin(), values.end()};
}

std::string repeated(std::string_view text, std::size_t times) {
    std::string all(text);
    while (all.size() < text.size() * times) {
        all.append(all, 0, (text.size() * times) - all.size());
    }
    return all;
}

std::string midi_chunk(std::string_view id, std::string_view content) {
    const auto size = static_cast<int>(content.size());
    return std::string(id).append(bytes({size >> 24, size >> 16, size >> 8, size})).append(content);
}

std::string midi_file(const std::vector<std::string>& tracks, int format, int division) {
    std::string file = midi_chunk(
        "MThd", bytes({0, format, 0, static_cast<int>(tracks.size()), division >> 8, division}));
    for (const std::string& track : tracks) {
        file += midi_chunk("MTrk", track);
    }
    return file;
}

std::string musicxml_file(const std::vector<std::string>& parts) {
    std::string file = R"(<?xml version="1.0"?><score-partwise>)";
    for (std::size_t index = 0; index < parts.size(); ++index) {
        file += "<part id='P" + std::to_string(index + 1) + "'>" + parts[index] + "</part>";
    }
    return file + "</score-partwise>";
}

std::string pack(const std::string& extension, const Members& members) {
    std::string packed;
    const auto append = [](archive*, void* out, const void* data, std::size_t size) {
        static_cast<std::string*>(out)->append(static_cast<const char*>(data), size);
        return static_cast<la_ssize_t>(size);
    };
    archive* const writer = archive_write_new();
    archive_write_set_format_filter_by_ext(writer, extension.c_str());
    archive_write_set_bytes_in_last_block(writer, 1);
    archive_write_open(writer, &packed, nullptr, append, nullptr);
    for (const auto& [name, content] : members) {
        archive_entry* const entry = archive_entry_new();
        archive_entry_set_pathname(entry, name.c_str());
        archive_entry_set_filetype(entry, name.ends_with('/') ? AE_IFDIR : AE_IFREG);
        archive_entry_set_size(entry, static_cast<la_int64_t>(content.size()));
        archive_write_header(writer, entry);
        archive_write_data(writer, content.data(), content.size());
        archive_entry_free(entry);
    }
    archive_write_free(writer);
    return packed;
}

} // namespace rostrum::formats::test
