// Stands in for a plugin of the neural wheel. It loads the user's own torch, which may lie
// anywhere, and then the plugin of its own name in ../neural.
#include <rostrum/abi.h>

#include <dlfcn.h>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <string>

namespace {

namespace fs = std::filesystem;

/// "2.14.1" of `__version__ = '2.14.1+cpu'`. Builds for other devices have the same interface.
std::string version_of(const fs::path& torch) {
    const std::string start = "__version__ = '";
    std::ifstream file(torch / "version.py");
    for (std::string line; std::getline(file, line);) {
        if (line.starts_with(start))
            return line.substr(start.size(), line.find_first_of("+'", start.size()) - start.size());
    }
    return {};
}

fs::path fitting_torch() {
    // The Python package and its command set this.
    const char* folder = std::getenv("ROSTRUM_TORCH");
    const std::string version = folder ? version_of(folder) : "";
    if (folder && version == ROSTRUM_TORCH_VERSION) return folder;
    throw std::runtime_error("it was built for torch " ROSTRUM_TORCH_VERSION
                             ", and this Python has " +
                             (version.empty() ? "none" : version) +
                             ". Run `pip install torch==" ROSTRUM_TORCH_VERSION
                             "`, or build it for your torch with `./run wheel neural`");
}

void* load(const fs::path& library, int scope) {
    void* handle = dlopen(library.c_str(), RTLD_NOW | scope);
    if (!handle) throw std::runtime_error(dlerror());
    return handle;
}

} // namespace

extern "C" const rostrum_library* rostrum_entry() {
    const fs::path torch = fitting_torch();
    // In the order and the scopes of `import torch`, which may come before or after.
    load(torch / "lib/libtorch_global_deps.so", RTLD_GLOBAL);
    load(torch / "lib/libtorch.so", RTLD_LOCAL);
    Dl_info self{};
    dladdr(reinterpret_cast<void*>(&fitting_torch), &self);
    const fs::path path = self.dli_fname;
    void* plugin = load(path.parent_path() / "../neural" / path.filename(), RTLD_LOCAL);
    return reinterpret_cast<decltype(&rostrum_entry)>(dlsym(plugin, "rostrum_entry"))();
}
