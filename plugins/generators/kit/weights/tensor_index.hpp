#pragma once

#include <cstdint>
#include <istream>
#include <string>
#include <vector>

namespace rostrum::generators {

/// Where a safetensors file keeps one tensor.
struct TensorPlace {
    std::string name;
    std::string type;
    std::vector<std::int64_t> shape;
    std::uint64_t offset = 0;
    std::uint64_t bytes = 0;
};

/// Reads the header. Throws unless every tensor lies in the file and together they claim no more
/// than it holds, so that loading allocates no more than the file's size.
std::vector<TensorPlace> read_tensor_index(std::istream& file, std::uint64_t file_size);

} // namespace rostrum::generators
