#include "formats/archive.hpp"

#include "formats/libarchive.hpp"
#include "formats/limits.hpp"
#include "formats/text.hpp"

#include <algorithm>
#include <clocale>
#include <filesystem>
#include <fstream>
#include <utility>

namespace rostrum::formats {
namespace {

constexpr std::size_t block_size = 1U << 16U;

/// libarchive converts names to the thread's locale, and loses those that it cannot hold.
class Utf8Locale {
public:
    Utf8Locale() : before_(uselocale(utf8())) {}
    ~Utf8Locale() { uselocale(before_); }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;

private:
    static locale_t utf8() {
        static const auto locale = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
        return locale;
    }
    locale_t before_;
};

std::uintmax_t size_on_disk(const std::string& path) {
    std::error_code error;
    const std::uintmax_t size = std::filesystem::file_size(path, error);
    if (error) throw FormatError(error.message());
    return size;
}

/// The number of entries that the last record of a zip states, or zero if it states none.
std::size_t entries_in_index(const std::string& path) {
    constexpr std::uintmax_t longest_record = 22 + UINT16_MAX;
    std::string end(std::min(size_on_disk(path), longest_record), '\0');
    std::ifstream(path, std::ios::binary)
        .seekg(-std::ssize(end), std::ios::end)
        .read(end.data(), std::ssize(end));
    const std::size_t record = end.rfind("PK\5\6");
    if (record == std::string::npos || record + 12 > end.size()) return 0;
    const std::size_t count = (end[record + 10] & 0xFFU) | ((end[record + 11] & 0xFFU) << 8U);
    return count == UINT16_MAX ? 0 : count;
}

} // namespace

void Archive::Closer::operator()(archive* handle) const {
    libarchive().read_free(handle);
}

Archive::Archive(std::uintmax_t packed_size, std::function<int(archive*)> open_source)
    : open_source_(std::move(open_source)), packed_size_(packed_size) {
    open();
}

Archive::Archive(const std::string& path)
    : Archive(size_on_disk(path), [path](archive* handle) {
          return libarchive().read_open_filename(handle, path.c_str(), block_size);
      }) {
    path_ = path;
}

Archive Archive::in_memory(std::string_view bytes) {
    return {bytes.size(), [bytes](archive* handle) {
                return libarchive().read_open_memory(handle, bytes.data(), bytes.size());
            }};
}

void Archive::open() {
    const Utf8Locale locale;
    handle_.reset(libarchive().read_new());
    // Not `support_filter_all`: some of its filters start other programs.
    const Libarchive& library = libarchive();
    for (const auto support : {library.read_support_filter_gzip, library.read_support_filter_bzip2,
                               library.read_support_filter_xz, library.read_support_filter_zstd,
                               ignores_index_ ? library.read_support_format_zip_streamable
                                              : library.read_support_format_zip,
                               library.read_support_format_tar, library.read_support_format_7zip}) {
        support(handle_.get());
    }
    // A zip whose first header is damaged would not be known as one.
    if (ignores_index_) library.read_set_format(handle_.get(), ARCHIVE_FORMAT_ZIP);
    if (open_source_(handle_.get()) != ARCHIVE_OK) fail();
}

/// libarchive gives up at a damaged file, though in a zip those after it are unharmed.
void Archive::reopen_after_damage() {
    limits::damaged_files.check(++damaged_files_);
    open();
    archive_entry* entry = nullptr;
    for (std::size_t skipped = 0; skipped < headers_read_; ++skipped) {
        if (libarchive().read_next_header(handle_.get(), &entry) < ARCHIVE_WARN) fail();
    }
}

std::optional<std::string> Archive::next() {
    const Utf8Locale locale;
    if (std::exchange(must_reopen_, false)) reopen_after_damage();
    while (!at_end_) {
        // Before the last file is skipped, which in a tar means unpacking it.
        check_expansion();
        unpacked_before_ += std::exchange(file_size_, 0);
        archive_entry* entry = nullptr;
        const int status = libarchive().read_next_header(handle_.get(), &entry);
        at_end_ = status == ARCHIVE_EOF;
        if (at_end_) break;
        if (status != ARCHIVE_OK && status != ARCHIVE_WARN) {
            must_reopen_ = libarchive().format(handle_.get()) == ARCHIVE_FORMAT_ZIP &&
                           !std::exchange(ignores_index_, true);
            fail();
        }
        file_size_ =
            static_cast<std::uintmax_t>(std::max<la_int64_t>(libarchive().entry_size(entry), 0));
        ++headers_read_;
        const char* const path = libarchive().entry_pathname(entry);
        is_link_ = libarchive().entry_hardlink(entry) != nullptr ||
                   libarchive().entry_filetype(entry) == AE_IFLNK;
        if (is_link_ || libarchive().entry_filetype(entry) == AE_IFREG) {
            const std::string_view name = path != nullptr ? path : "";
            return valid_utf8(name.substr(name.starts_with("./") ? 2 : 0));
        }
    }
    // The search for headers passes over damaged ones in silence.
    if (ignores_index_ && !path_.empty() && headers_read_ + lost_files_ < entries_in_index(path_)) {
        ++lost_files_;
        throw FormatError("unreadable archive: the header of one of its files is damaged");
    }
    return std::nullopt;
}

std::string Archive::read() {
    if (is_link_) throw FormatError("it is a link, which cannot be followed inside an archive");
    limits::file_bytes.check(file_size_);
    std::size_t filled = 0;
    // One byte more than declared, so that the first call can also find the end.
    std::string bytes(file_size_ + 1, '\0');
    while (true) {
        const la_ssize_t count =
            libarchive().read_data(handle_.get(), &bytes[filled], bytes.size() - filled);
        if (count < 0) {
            must_reopen_ =
                count == ARCHIVE_FATAL && libarchive().format(handle_.get()) == ARCHIVE_FORMAT_ZIP;
            fail();
        }
        if (count == 0) break;
        filled += static_cast<std::size_t>(count);
        file_size_ = std::max<std::uintmax_t>(file_size_, filled);
        limits::file_bytes.check(filled);
        if (filled == bytes.size()) {
            bytes.resize(std::min((2 * filled) + block_size, limits::file_bytes.most + 1));
        }
    }
    bytes.resize(filled);
    return bytes;
}

void Archive::check_expansion() const {
    if (const std::uintmax_t unpacked = unpacked_before_ + file_size_;
        unpacked > limits::file_bytes.most) {
        limits::archive_expansion.check((unpacked - limits::file_bytes.most) /
                                        std::max<std::uintmax_t>(packed_size_, 1));
    }
}

void Archive::fail() const {
    const char* const reason = libarchive().error_string(handle_.get());
    throw FormatError("unreadable archive: " +
                      valid_utf8(reason != nullptr ? reason : "it is damaged"));
}

} // namespace rostrum::formats
