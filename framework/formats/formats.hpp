#pragma once

#include <rostrum/score.hpp>

#include <functional>
#include <memory>
#include <optional>
#include <string>

/// Turns bytes into scores and back. Errors are `rostrum::Error`s that give the reason alone.
namespace rostrum::formats {

inline constexpr std::size_t max_file_bytes = std::size_t{64} << 20U;

enum class Format { midi, abc, musicxml, compressed_musicxml };

/// By the name's extension, in any letter case.
std::optional<Format> format_of(std::string_view file_name);
bool is_archive(std::string_view file_name);

/// Cuts an ABC file into tunes that `decode` reads alone. `label` is unique in the file.
void split_abc(std::string_view text,
               const std::function<void(std::string label, std::string tune)>& take);

/// Clears `into`, reusing its buffers, and reads one piece. It does not set the name.
void decode(std::string_view bytes, Format format, Score& into);

std::string write_midi(const Piece& piece);

/// Streams the regular files of a zip or tar archive.
class Archive {
public:
    explicit Archive(const std::string& path);
    ~Archive();

    /// Moves to the next file and returns its name; nothing at the end.
    std::optional<std::string> next();
    /// The current file, which may be refused without harm to those after it.
    std::string read();

private:
    struct State;
    std::unique_ptr<State> state_;
};

} // namespace rostrum::formats
