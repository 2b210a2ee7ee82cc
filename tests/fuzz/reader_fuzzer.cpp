// The libFuzzer target for all readers. FUZZ_EXTENSION picks one: mid, abc, musicxml.
// Any input must be refused with a FormatError, or give a piece that survives writing and reading.
#include "formats/formats.hpp"

#include <cstdlib>

namespace {

using namespace rostrum;

void require(bool holds) {
    if (!holds) std::abort();
}

bool same_note(const Note& a, const Note& b) {
    return a.start == b.start && a.end == b.end && a.pitch == b.pitch && a.velocity == b.velocity &&
           a.track == b.track;
}

void check_piece(std::string_view bytes, formats::Format format) {
    Score score;
    std::string written;
    try {
        formats::decode(bytes, format, score);
        written = formats::write_midi(score.view());
    } catch (const formats::FormatError&) {
        return;
    }
    for (const Note& note : score.notes) {
        require(note.start >= 0 && note.end >= note.start && note.pitch < 128 && note.velocity > 0);
    }
    Score back;
    try {
        formats::decode(written, formats::Format::midi, back);
    } catch (const formats::FormatError& error) {
        // A lead-in or added tempo may tip a piece that lay just inside a limit over it.
        return require(std::string_view(error.what()).starts_with("over the limit"));
    }
    back.normalise();
    require(back.notes.size() == score.notes.size());
    require(back.ticks_per_quarter != score.ticks_per_quarter ||
            std::ranges::equal(back.notes, score.notes, same_note));
}

} // namespace

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    static const char* const extension = std::getenv("FUZZ_EXTENSION");
    static const auto format =
        formats::format_of(std::string(".") + (extension ? extension : "mid")).value();
    const std::string_view bytes(data, size);
    if (format == formats::Format::abc) {
        try {
            formats::split_abc(bytes, [](const std::string&, const std::string& tune) {
                check_piece(tune, format);
            });
        } catch (const formats::FormatError&) {
            return 0;
        }
    } else if (format == formats::Format::midi || !formats::is_foreign_xml(bytes)) {
        check_piece(bytes, format);
    }
    return 0;
}
