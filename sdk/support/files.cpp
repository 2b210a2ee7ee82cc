#include <support/files.hpp>
#include <support/names.hpp>
#include <support/sync.hpp>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include <random>
#include <utility>

namespace rostrum {
namespace {

[[noreturn]] void throw_errno() {
    throw Error(std::generic_category().message(errno));
}

struct OpenFile {
    OpenFile(const fs::path& path, int flags)
        : descriptor(open(path.c_str(), flags | O_CLOEXEC, 0666)) {
        if (descriptor < 0) throw_errno();
    }
    ~OpenFile() {
        if (descriptor >= 0) close(descriptor);
    }
    OpenFile(const OpenFile&) = delete;
    OpenFile& operator=(const OpenFile&) = delete;

    int descriptor;
};

void write_all(const fs::path& path, std::string_view bytes, WriteMode mode) {
    OpenFile file(path, O_WRONLY | O_CREAT | (mode == WriteMode::append ? O_APPEND : O_TRUNC));
    try {
        while (!bytes.empty()) {
            const ssize_t count = write(file.descriptor, bytes.data(), bytes.size());
            if (count < 0) throw_errno();
            bytes.remove_prefix(static_cast<std::size_t>(count));
        }
        // NFS and quotas may report a failed write only here.
        if (close(std::exchange(file.descriptor, -1)) != 0) throw_errno();
    } catch (const Error&) {
        std::error_code ignored;
        if (mode == WriteMode::replace && fs::is_regular_file(fs::symlink_status(path, ignored)))
            fs::remove(path, ignored);
        throw;
    }
}

std::string random_suffix() {
    std::random_device random;
    return fmt::format("-{:08x}{:08x}", random(), random());
}

} // namespace

void read_file(const fs::path& path, std::string& bytes, std::size_t limit) {
    const OpenFile file(path, O_RDONLY | O_NONBLOCK);
    struct stat status{};
    if (fstat(file.descriptor, &status) != 0) throw_errno();
    if (!S_ISREG(status.st_mode)) throw Error("not a regular file");
    if (static_cast<std::size_t>(status.st_size) > limit) {
        throw Error(fmt::format("larger than the limit of {} MiB", limit >> 20U));
    }
    bytes.resize(static_cast<std::size_t>(status.st_size));
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t count = read(file.descriptor, bytes.data() + done, bytes.size() - done);
        if (count < 0) throw_errno();
        if (count == 0) bytes.resize(done);
        done += static_cast<std::size_t>(count);
    }
}

std::string read_file(const fs::path& path, std::size_t limit) {
    std::string bytes;
    with_context("cannot read " + path.string(), [&] { read_file(path, bytes, limit); });
    return bytes;
}

void write_file(const fs::path& path, std::string_view bytes, WriteMode mode) {
    with_context("cannot write " + path.string(), [&] { write_all(path, bytes, mode); });
}

void sync_path(const fs::path& path, int (*flush)(int)) {
    with_context("cannot write " + path.string(), [&] {
        const OpenFile file(path, O_RDONLY);
        if (flush(file.descriptor) != 0 && errno != EINVAL && errno != ENOSYS && errno != ENOTSUP)
            throw_errno();
    });
}

void replace_file(const fs::path& path, std::string_view bytes) {
    const fs::path hidden = path.parent_path() / (".rostrum-partial" + random_suffix());
    try {
        write_all(hidden, bytes, WriteMode::replace);
        sync_path(hidden, fsync);
        fs::rename(hidden, path);
        sync_path(fs::absolute(path).parent_path(), fsync);
    } catch (const std::exception& error) {
        unlink(hidden.c_str());
        throw Error(fmt::format("cannot write {}: {}", path.string(), error.what()));
    }
}

fs::path make_unique_folder(const fs::path& prefix) {
    fs::path folder = prefix.string() + random_suffix();
    fs::create_directories(folder);
    return folder;
}

} // namespace rostrum
