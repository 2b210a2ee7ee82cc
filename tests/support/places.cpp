#include "support/places.hpp"

#include <support/files.hpp>

namespace rostrum::test {

std::filesystem::path source_dir() {
    return SOURCE_DIR;
}

std::filesystem::path build_dir() {
    return BINARY_DIR;
}

std::filesystem::path shared(const std::string& relative) {
    return source_dir().parent_path() / "shared" / relative;
}

Scratch::Scratch()
    : path_(make_unique_folder(std::filesystem::temp_directory_path() / "rostrum-test")) {}

Scratch::~Scratch() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view bytes) const {
    std::filesystem::create_directories((path_ / name).parent_path());
    write_file(path_ / name, bytes);
    return path_ / name;
}

} // namespace rostrum::test
