#pragma once

#include <filesystem>
#include <string>

namespace rostrum::test {

std::filesystem::path source_dir();
std::filesystem::path build_dir();
/// A path in the folder `shared` beside the checkout, which holds real corpora and expected values.
std::filesystem::path shared(const std::string& relative = {});

/// An empty folder that is removed with this object.
class Scratch {
public:
    Scratch();
    ~Scratch();
    Scratch(const Scratch&) = delete;
    Scratch& operator=(const Scratch&) = delete;

    const std::filesystem::path& path() const { return path_; }
    std::string operator/(const std::string& name) const { return path_ / name; }
    /// Makes the folders on the way, and returns the file's path.
    std::string write(const std::string& name, std::string_view bytes) const;

private:
    std::filesystem::path path_;
};

} // namespace rostrum::test

#define SKIP_WITHOUT_SHARED()                                      \
    if (!std::filesystem::exists(::rostrum::test::shared("data"))) \
    GTEST_SKIP() << "skipped: needs the real corpora in ../shared"
