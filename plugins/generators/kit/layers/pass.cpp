#include "kit/layers/operation.hpp"

#include <rostrum/random.hpp>

#include <algorithm>
#include <numeric>
#include <utility>

namespace rostrum::generators {

void TokenBatch::add(const Example& example) {
    const auto append = [](auto& all, const auto& more) {
        all.insert(all.end(), more.begin(), more.end());
    };
    lengths.push_back(std::ssize(example.targets));
    first_positions.push_back(static_cast<std::int64_t>(example.first_position));
    append(inputs.symbols, example.inputs.symbols);
    append(inputs.echoes, example.inputs.echoes);
    append(targets, example.targets);
}

torch::Tensor rows_of(const torch::Tensor& tensor, std::span<const std::size_t> rows) {
    const torch::Tensor indices =
        torch::tensor(std::vector<std::int64_t>(rows.begin(), rows.end()));
    return tensor.index_select(0, upload(indices, tensor.device()));
}

Pass::Pass(TokenBatch batch, std::shared_ptr<Layouts> layouts, std::optional<std::uint64_t> seed)
    : batch_(std::move(batch)), rows_(std::reduce(batch_.lengths.begin(), batch_.lengths.end())),
      layouts_(std::move(layouts)), seed_(seed) {
    TORCH_CHECK(std::ranges::all_of(batch_.lengths, [](std::int64_t length) { return length > 0; }),
                "a sequence is empty");
    batch_.first_positions.resize(batch_.lengths.size());
}

Pass Pass::stepping(std::size_t length, std::shared_ptr<Layouts> layouts) {
    Pass pass({}, std::move(layouts));
    pass.longest_ = std::max<std::size_t>(length, 1);
    return pass;
}

std::span<float> Pass::step(const Inputs& inputs, c10::function_ref<torch::Tensor()> forward) {
    TORCH_CHECK(position_ < longest_, "a step past the end of the sequences");
    TORCH_CHECK(position_ == 0 || std::cmp_equal(inputs.size(), rows_), "a step of other rows");
    const torch::NoGradGuard no_gradients;
    const OneThread alone;
    batch_.inputs = inputs;
    rows_ = static_cast<std::int64_t>(inputs.size());
    memories_used_ = 0;
    result_.reset();
    result_ = forward();
    check_rows(result_, "forward");
    result_ = as_floats(result_.is_cpu() ? result_ : result_.cpu());
    ++position_;
    return {numbers_of(result_), static_cast<std::size_t>(result_.numel())};
}

void Pass::keep(std::span<const std::size_t> rows) {
    const OneThread alone;
    for (torch::Tensor& memory : memories_) {
        if (memory.defined()) memory = rows_of(memory, rows);
    }
    if (std::ssize(rows) != rows_) blanks_.clear();
    rows_ = std::ssize(rows);
}

void Pass::restart() {
    position_ = 0;
    memories_.clear();
}

std::size_t Pass::cues_below(std::int64_t symbols) const {
    const std::vector<std::int32_t>& all = batch_.inputs.symbols;
    TORCH_CHECK(rows_ > 0 && std::ssize(all) % rows_ == 0, "the positions differ in their cues");
    TORCH_CHECK(all.empty() || std::ranges::max(all) < symbols, "a cue has the symbol ",
                std::ranges::max(all), ", but the embedding has only ", symbols, " rows");
    return all.size() / static_cast<std::size_t>(rows_);
}

void Pass::check_rows(const torch::Tensor& x, const char* operation) const {
    TORCH_CHECK(x.dim() == 2 && x.size(0) == rows_, operation, ": expected a matrix of ", rows_,
                " rows, one for each position, but found ", x.sizes());
}

torch::Tensor Pass::blank(std::int64_t rows, std::int64_t columns) {
    if (!is_stepping()) {
        check_interrupt();
        return torch::empty({rows, columns});
    }
    for (const torch::Tensor& old : blanks_) {
        if (old.use_count() == 1 && old.storage().use_count() == 1 &&
            old.sizes() == at::IntArrayRef{rows, columns} && old.is_contiguous())
            return old;
    }
    return blanks_.emplace_back(torch::empty({rows, columns}));
}

torch::Tensor& Pass::memory() {
    if (memories_used_ == memories_.size()) memories_.emplace_back();
    return memories_[memories_used_++];
}

std::uint32_t Pass::next_seed() {
    return static_cast<std::uint32_t>(mix_seed(seed_.value_or(0), seeds_drawn_++));
}

} // namespace rostrum::generators
