// The libFuzzer target for a model's files. Each input is tried as model.json and as safetensors:
// it must be refused with an exception, or describe only data that it holds.
#include "common/neural/tensor_index.hpp"
#include "store/model.hpp"

#include <cstdlib>
#include <sstream>

extern "C" int LLVMFuzzerTestOneInput(const char* data, std::size_t size) {
    using namespace rostrum;
    static const fs::path folder = make_unique_folder(fs::temp_directory_path() / "rostrum-fuzz");
    const std::string bytes(data, size);
    if (bytes.starts_with('{')) {
        write_file(folder / "model.json", bytes);
        to_status([&] { store::verify_model(store::read_model(folder)); });
    }
    to_status([&] {
        std::istringstream file(bytes);
        for (const auto& place : generators::read_tensor_index(file, size)) {
            if (place.offset > size || place.bytes > size - place.offset) std::abort();
        }
    });
    return 0;
}
