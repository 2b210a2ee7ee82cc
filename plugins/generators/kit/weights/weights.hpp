#pragma once

#include "kit/torch.hpp"

#include <filesystem>
#include <map>
#include <string>

namespace rostrum::generators {

using NamedTensors = std::map<std::string, torch::Tensor>;

/// Writes to a temporary name, then renames. Takes f32, f64, bf16, i64, i32, i16 and u8 tensors on
/// any device.
void write_safetensors(const std::filesystem::path& file, const NamedTensors& tensors);
/// Throws, naming the file, if it is damaged.
NamedTensors read_safetensors(const std::filesystem::path& file);

/// A network's parameters and buffers, not copied.
NamedTensors weights_of(const torch::nn::Module& network);

/// New tensors with the same values.
NamedTensors clone(const NamedTensors& tensors);

/// Copies values. Throws, having changed nothing, unless the names and shapes are the same.
void copy_tensors(const NamedTensors& from, const NamedTensors& to);

/// These use `weights.safetensors` in a model's folder. Loading refuses other names or shapes, and
/// leaves the network in evaluation mode.
void save_weights(const torch::nn::Module& network, const std::filesystem::path& folder);
void load_weights(torch::nn::Module& network, const std::filesystem::path& folder);

} // namespace rostrum::generators
