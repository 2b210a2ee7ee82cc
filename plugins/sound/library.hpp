#pragma once

#include <rostrum/error.hpp>

#include <boost/dll/shared_library.hpp>
#include <dlfcn.h>

namespace rostrum::sound {

/// A C library that is loaded by name, so that Rostrum builds and runs without it.
class Library {
protected:
    Library(const std::filesystem::path& file, const std::string& if_absent) {
        // FluidSynth's OpenMP threads are still running when the program exits.
        const auto never_unload = static_cast<boost::dll::load_mode::type>(RTLD_NODELETE);
        std::error_code error;
        library_.load(file, boost::dll::load_mode::search_system_folders | never_unload, error);
        if (!error) return;
        // The library may be there and lack something itself.
        const char* reason = dlerror();
        throw Error(if_absent + " (" + (reason != nullptr ? reason : error.message()) + ")");
    }

    template <class Function> Function& function(const char* name) {
        return library_.get<Function>(name);
    }

private:
    boost::dll::shared_library library_;
};

} // namespace rostrum::sound

// NOLINTNEXTLINE(bugprone-macro-parentheses): it declares a member
#define ROSTRUM_IMPORT(name, ...) \
    std::add_lvalue_reference_t<__VA_ARGS__> name = function<__VA_ARGS__>(#name)
