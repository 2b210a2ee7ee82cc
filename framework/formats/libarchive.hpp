#pragma once

#include <archive.h>
#include <archive_entry.h>
#include <boost/dll/shared_library.hpp>
#include <dlfcn.h>

namespace rostrum::formats {

/// libarchive's functions, without their prefix. It is loaded when the first archive is opened,
/// since it brings a dozen libraries that would double the time that any command takes to start.
class Libarchive {
    // Its libraries may have left work to do when the program exits, so it is never unloaded.
    boost::dll::shared_library library_{
        "libarchive.so.13", boost::dll::load_mode::search_system_folders |
                                static_cast<boost::dll::load_mode::type>(RTLD_NODELETE)};

public:
// NOLINTBEGIN(bugprone-macro-parentheses): it declares a member
#define ROSTRUM_IMPORT(name) \
    decltype(archive_##name)& name = library_.get<decltype(archive_##name)>("archive_" #name)
    ROSTRUM_IMPORT(entry_filetype);
    ROSTRUM_IMPORT(entry_hardlink);
    ROSTRUM_IMPORT(entry_pathname);
    ROSTRUM_IMPORT(entry_size);
    ROSTRUM_IMPORT(error_string);
    ROSTRUM_IMPORT(format);
    ROSTRUM_IMPORT(read_data);
    ROSTRUM_IMPORT(read_free);
    ROSTRUM_IMPORT(read_new);
    ROSTRUM_IMPORT(read_next_header);
    ROSTRUM_IMPORT(read_open_filename);
    ROSTRUM_IMPORT(read_open_memory);
    ROSTRUM_IMPORT(read_set_format);
    ROSTRUM_IMPORT(read_support_filter_bzip2);
    ROSTRUM_IMPORT(read_support_filter_gzip);
    ROSTRUM_IMPORT(read_support_filter_xz);
    ROSTRUM_IMPORT(read_support_filter_zstd);
    ROSTRUM_IMPORT(read_support_format_7zip);
    ROSTRUM_IMPORT(read_support_format_tar);
    ROSTRUM_IMPORT(read_support_format_zip);
    ROSTRUM_IMPORT(read_support_format_zip_streamable);
#undef ROSTRUM_IMPORT
    // NOLINTEND(bugprone-macro-parentheses)
};

inline const Libarchive& libarchive() {
    static const Libarchive functions;
    return functions;
}

} // namespace rostrum::formats
