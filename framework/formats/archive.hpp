#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

struct archive;

namespace rostrum::formats {

/// Streams the files of a zip, 7z or tar archive, plain or compressed, without unpacking it.
/// Every function throws FormatError. Use it from one thread at a time.
class Archive {
public:
    explicit Archive(const std::string& path);
    /// `bytes` must outlive the archive.
    static Archive in_memory(std::string_view bytes);

    /// Moves to the next regular file and gives its path, which is empty if it cannot be decoded.
    /// After an error here, more can be read only if `can_go_on`.
    std::optional<std::string> next();
    bool can_go_on() const { return must_reopen_ || at_end_; }
    /// Returns the current file's content. After an error here, `next` may still succeed.
    std::string read();

private:
    struct Closer {
        void operator()(archive* handle) const;
    };

    Archive(std::uintmax_t packed_size, std::function<int(archive*)> open_source);
    void open();
    void reopen_after_damage();
    [[noreturn]] void fail() const;
    void check_expansion() const;

    std::unique_ptr<archive, Closer> handle_;
    std::function<int(archive*)> open_source_;
    std::string path_;
    std::size_t headers_read_ = 0;
    std::size_t lost_files_ = 1; ///< It counts the one at which the index was given up.
    std::size_t damaged_files_ = 0;
    bool must_reopen_ = false;
    /// A zip is then searched for headers, since its index leads to a damaged one.
    bool ignores_index_ = false;
    std::uintmax_t packed_size_;
    std::uintmax_t unpacked_before_ = 0; ///< By the files before this one.
    std::uintmax_t file_size_ = 0;       ///< As declared, or as read so far if that is more.
    bool at_end_ = false;
    bool is_link_ = false;
};

} // namespace rostrum::formats
