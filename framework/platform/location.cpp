#include "platform/location.hpp"

#include <dlfcn.h>
#include <link.h>

namespace rostrum::platform {

std::filesystem::path install_prefix() {
    Dl_info symbol{};
    void* found = nullptr;
    dladdr1(reinterpret_cast<void*>(&install_prefix), &symbol, &found, RTLD_DL_LINKMAP);
    // The loader knows a shared library by its path, and the program by no name.
    const char* library = static_cast<const link_map*>(found)->l_name;
    return std::filesystem::canonical(*library != '\0' ? library : "/proc/self/exe")
        .parent_path()
        .parent_path();
}

} // namespace rostrum::platform
