#include "kit/weights/weights.hpp"

#include "kit/weights/tensor_index.hpp"

#include <fmt/format.h>
#include <nlohmann/json.hpp>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstdio>
#include <fstream>
#include <random>
#include <stdexcept>
#include <string_view>

namespace rostrum::generators {
namespace {

static_assert(std::endian::native == std::endian::little, "safetensors files are little-endian");

constexpr const char* weights_file = "weights.safetensors";

struct NumberType {
    std::string_view name;
    torch::ScalarType type;
};

constexpr std::array<NumberType, 7> number_types{{{"F32", torch::kFloat},
                                                  {"F64", torch::kDouble},
                                                  {"BF16", torch::kBFloat16},
                                                  {"I64", torch::kLong},
                                                  {"I32", torch::kInt},
                                                  {"I16", torch::kShort},
                                                  {"U8", torch::kByte}}};

template <class Key> const NumberType& number_type(const Key& key, Key NumberType::* field) {
    const auto* found = std::ranges::find(number_types, key, field);
    if (found == number_types.end()) {
        throw std::runtime_error("a tensor has an unknown number type");
    }
    return *found;
}

NamedTensors read_tensors(const std::filesystem::path& file) {
    std::ifstream in(file, std::ios::binary);
    NamedTensors tensors;
    for (const auto& [name, type, shape, offset, bytes] :
         read_tensor_index(in, std::filesystem::file_size(file))) {
        const torch::Tensor tensor =
            torch::empty(shape, number_type(std::string_view(type), &NumberType::name).type);
        if (!in.seekg(static_cast<std::streamoff>(offset))
                 .read(static_cast<char*>(tensor.data_ptr()),
                       static_cast<std::streamsize>(bytes))) {
            throw std::runtime_error(fmt::format("the data of '{}' cannot be read", name));
        }
        tensors.emplace(name, tensor);
    }
    return tensors;
}

void write_tensors(const std::filesystem::path& file, const NamedTensors& tensors) {
    nlohmann::json header = nlohmann::json::object();
    std::uint64_t offset = 0;
    for (const auto& [name, tensor] : tensors) {
        header[name] = {{"dtype", number_type(tensor.scalar_type(), &NumberType::type).name},
                        {"shape", tensor.sizes().vec()},
                        {"data_offsets", {offset, offset + tensor.nbytes()}}};
        offset += tensor.nbytes();
    }
    std::string text = header.dump();
    text.resize((text.size() + 7) / 8 * 8, ' ');
    const std::uint64_t header_size = text.size();

    const auto check = [&](bool succeeded) {
        if (!succeeded) throw fmt::system_error(errno, "cannot write {}", file.string());
    };
    std::unique_ptr<std::FILE, int (*)(std::FILE*)> out(std::fopen(file.c_str(), "wbe"),
                                                        std::fclose);
    check(out != nullptr);
    const auto write = [&](const void* bytes, std::size_t count) {
        check(count == 0 || std::fwrite(bytes, count, 1, out.get()) == 1);
    };
    write(&header_size, sizeof header_size);
    write(text.data(), text.size());
    for (const auto& [name, tensor] : tensors) {
        const torch::Tensor values = tensor.detach().cpu().contiguous();
        write(values.const_data_ptr(), values.nbytes());
    }
    // A checkpoint has no digest, so its data must be on the disk before it has its name.
    check(std::fflush(out.get()) == 0 && fdatasync(fileno(out.get())) == 0);
    check(std::fclose(out.release()) == 0);
}

} // namespace

void write_safetensors(const std::filesystem::path& file, const NamedTensors& tensors) {
    // Where locks do not work, two runs may save the same checkpoint at once.
    const std::string unfinished =
        fmt::format("{}.{:08x}.part", file.string(), std::random_device()());
    try {
        write_tensors(unfinished, tensors);
        std::filesystem::rename(unfinished, file);
    } catch (...) {
        unlink(unfinished.c_str());
        throw;
    }
}

NamedTensors read_safetensors(const std::filesystem::path& file) {
    try {
        return read_tensors(file);
    } catch (const c10::Error& error) {
        throw std::runtime_error(
            fmt::format("{} is damaged: {}", file.string(), error.what_without_backtrace()));
    } catch (const std::exception& error) {
        throw std::runtime_error(fmt::format("{} is damaged: {}", file.string(), error.what()));
    }
}

NamedTensors weights_of(const torch::nn::Module& network) {
    NamedTensors weights;
    for (const auto& group : {network.named_parameters(), network.named_buffers()}) {
        for (const auto& item : group) {
            if (item.value().defined() && item.value().numel() > 0) {
                weights.emplace(item.key(), item.value());
            }
        }
    }
    return weights;
}

NamedTensors clone(const NamedTensors& tensors) {
    NamedTensors copies;
    for (const auto& [name, tensor] : tensors) {
        copies.emplace(name, tensor.detach().clone());
    }
    return copies;
}

void copy_tensors(const NamedTensors& from, const NamedTensors& to) {
    const auto alike = [](const auto& a, const auto& b) {
        return a.first == b.first && a.second.sizes() == b.second.sizes();
    };
    if (const auto [given, wanted] = std::ranges::mismatch(from, to, alike);
        given != from.end() || wanted != to.end()) {
        throw std::runtime_error(
            fmt::format("the stored weights are of another network: they differ at '{}'",
                        (wanted != to.end() ? wanted : given)->first));
    }
    const torch::NoGradGuard no_gradients;
    for (const auto& [name, tensor] : to) {
        tensor.copy_(from.at(name));
    }
}

void save_weights(const torch::nn::Module& network, const std::filesystem::path& folder) {
    write_safetensors(folder / weights_file, weights_of(network));
}

void load_weights(torch::nn::Module& network, const std::filesystem::path& folder) {
    copy_tensors(read_safetensors(folder / weights_file), weights_of(network));
    network.eval();
}

} // namespace rostrum::generators
