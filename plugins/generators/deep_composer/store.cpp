#include "deep_composer/store.hpp"

#include "deep_composer/stored_tunes.hpp"
#include "kit/weights/weights.hpp"

#include <algorithm>

namespace rostrum::generators::composer {
namespace {

constexpr const char* file_name = "database.safetensors";

/// A row for each record, a column for each of its integers.
template <class Record>
torch::Tensor as_table(const std::vector<Record>& records, torch::ScalarType type) {
    const auto columns = static_cast<std::int64_t>(sizeof(Record) / c10::elementSize(type));
    torch::Tensor table = torch::empty({std::ssize(records), columns}, type);
    std::ranges::copy(records, static_cast<Record*>(table.data_ptr()));
    return table;
}

template <class Record> std::vector<Record> as_records(const torch::Tensor& table) {
    const auto* first = static_cast<const Record*>(table.const_data_ptr());
    const std::span records(first, table.nbytes() / sizeof(Record));
    return {records.begin(), records.end()};
}

/// Finds a table whose rows are records, and which has `dimensions` dimensions.
template <class Record>
torch::Tensor table_of(const NamedTensors& tensors, const std::string& name, torch::ScalarType type,
                       std::int64_t dimensions) {
    const auto found = tensors.find(name);
    if (found == tensors.end() || found->second.scalar_type() != type ||
        found->second.dim() != dimensions ||
        found->second.size(-1) * c10::elementSize(type) != sizeof(Record)) {
        throw Error("the model is damaged: " + std::string(file_name) + " lacks its table of " +
                    name);
    }
    return found->second;
}

} // namespace

Value save_database(const Database& database, const Codes& codes,
                    const std::filesystem::path& folder) {
    std::vector<Span> spans;
    const Value tunes = store_tunes(database.tunes(), spans);
    std::vector<torch::Tensor> networks;
    networks.reserve(codes.networks.size());
    for (const SectionCodes& section : codes.networks) {
        networks.push_back(torch::stack(
            {as_table(section.forward, torch::kLong), as_table(section.backward, torch::kLong)}));
    }
    write_safetensors(folder / file_name,
                      {{"spans", as_table(spans, torch::kInt)}, {"codes", torch::stack(networks)}});
    return Value::object({{"tunes", tunes}});
}

Stored load_database(const Value& state, const std::filesystem::path& folder, int networks) {
    const NamedTensors tensors = read_safetensors(folder / file_name);
    Stored stored{
        .tunes = load_tunes(StateField(state)["tunes"],
                            as_records<Span>(table_of<Span>(tensors, "spans", torch::kInt, 2)))};
    const torch::Tensor codes = table_of<Code>(tensors, "codes", torch::kLong, 4);
    if (codes.size(0) != networks || codes.size(1) != 2)
        throw Error("the model is damaged: " + std::string(file_name) +
                    " has another model's codes");
    for (const torch::Tensor& network : codes.unbind()) {
        stored.codes.networks.push_back(
            {as_records<Code>(network[0]), as_records<Code>(network[1])});
    }
    return stored;
}

} // namespace rostrum::generators::composer
