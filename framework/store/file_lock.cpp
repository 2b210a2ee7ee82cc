#include "store/file_lock.hpp"

#include "runtime/cancel.hpp"

#include <rostrum/error.hpp>

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <thread>

namespace rostrum::store {

FileLock::FileLock(const std::filesystem::path& path, Mode mode,
                   const std::function<void()>& on_wait)
    : descriptor_(open(
          path.c_str(),
          O_CLOEXEC | (std::filesystem::is_directory(path) ? O_RDONLY : O_RDWR | O_CREAT), 0666)) {
    if (descriptor_ < 0) {
        throw Error("cannot lock " + path.string() + ": " + std::generic_category().message(errno));
    }
    try {
        // It polls, since a blocked flock would not notice Ctrl-C.
        for (bool waited = false;
             flock(descriptor_, (mode == Mode::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) != 0;
             waited = true) {
            if (errno != EWOULDBLOCK && errno != EINTR) return;
            if (!waited && on_wait) on_wait();
            runtime::throw_if_cancelled();
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    } catch (...) {
        close(descriptor_);
        throw;
    }
}

FileLock::~FileLock() {
    close(descriptor_);
}

} // namespace rostrum::store
