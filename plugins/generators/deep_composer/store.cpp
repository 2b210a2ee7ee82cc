#include "deep_composer/store.hpp"

#include "common/neural/weights.hpp"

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

} // namespace

Value save_database(const Database& database, const Codes& codes,
                    const std::filesystem::path& folder) {
    Value tunes = Value::list();
    std::vector<Span> spans;
    for (const Tune& tune : database.tunes()) {
        std::vector<int> strains;
        for (const Strain& strain : tune.strains) {
            strains.insert(strains.end(), {strain.numerator, strain.denominator,
                                           static_cast<int>(strain.melody.size()),
                                           static_cast<int>(strain.chords.size())});
            spans.insert(spans.end(), strain.melody.begin(), strain.melody.end());
            spans.insert(spans.end(), strain.chords.begin(), strain.chords.end());
        }
        tunes.push_back(Value::object({{"name", tune.name},
                                       {"is_minor", tune.is_minor},
                                       {"style", store_styles({&tune.style, 1})},
                                       {"strains", strains}}));
    }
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

Stored load_database(const Value& state, const std::filesystem::path& folder) {
    const NamedTensors tensors = read_safetensors(folder / file_name);
    std::int64_t taken = 0;
    const auto take_spans = [&](double size) {
        const auto count = static_cast<std::int64_t>(size);
        return as_records<Span>(
            tensors.at("spans").narrow(0, std::exchange(taken, taken + count), count));
    };
    Stored stored;
    for (const Value& item : state["tunes"].items()) {
        Tune tune{
            item["name"].text(), item["is_minor"].boolean(), load_styles(item["style"]).at(0), {}};
        const std::vector<double> strains = item["strains"].numbers();
        for (std::size_t at = 0; at + 3 < strains.size(); at += 4) {
            tune.strains.push_back({static_cast<int>(strains[at]),
                                    static_cast<int>(strains[at + 1]), take_spans(strains[at + 2]),
                                    take_spans(strains[at + 3])});
        }
        stored.tunes.push_back(std::move(tune));
    }
    for (const torch::Tensor& network : tensors.at("codes").unbind()) {
        stored.codes.networks.push_back(
            {as_records<Code>(network[0]), as_records<Code>(network[1])});
    }
    return stored;
}

} // namespace rostrum::generators::composer
