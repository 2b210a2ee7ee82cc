#pragma once

#include "kit/kernels/matrix.hpp"
#include "kit/kernels/vector_math.hpp"
#include "kit/layers/pass.hpp"
#include "kit/training/runtime.hpp"

#include <functional>
#include <map>
#include <mutex>

/// What it takes to put a kernel behind autograd.
namespace rostrum::generators {

using Tensors = std::vector<torch::Tensor>;

/// From the output's gradient and the saved tensors, gives the gradient of each input.
using WayBack = std::function<Tensors(const torch::Tensor& gradient, const Tensors& saved)>;

/// Tells autograd that `output` came from `inputs`, of which some may be undefined. What the way
/// back reads of them or of the output goes in `saved`, so that a later change to it is an error.
torch::Tensor record(const torch::Tensor& output, const Tensors& inputs, Tensors saved,
                     WayBack way_back);

inline bool is_recording() {
    return torch::GradMode::is_enabled();
}

class Layouts {
public:
    /// Makes the layout, unless it is kept. `variant` tells apart those of one weight.
    template <class Make>
    static auto of(const std::shared_ptr<Layouts>& layouts, const torch::Tensor& weight,
                   std::int64_t variant, const Make& make) {
        using Layout = const std::invoke_result_t<Make>;
        if (!layouts || !weight.defined() || !weight.requires_grad() || !weight.is_leaf() ||
            weight.is_view())
            return std::make_shared<Layout>(make());
        const std::scoped_lock lock(layouts->mutex_);
        auto& [owner, layout] = layouts->kept_[{weight.unsafeGetTensorImpl(), variant}];
        if (!layout) std::tie(owner, layout) = std::pair(weight, std::make_shared<Layout>(make()));
        return std::static_pointer_cast<Layout>(layout);
    }

private:
    std::mutex mutex_;
    std::map<std::pair<const void*, std::int64_t>,
             std::pair<torch::Tensor, std::shared_ptr<const void>>>
        kept_;
};

inline std::size_t extent(const torch::Tensor& tensor, int dimension) {
    return static_cast<std::size_t>(tensor.size(dimension));
}

/// The tensor as kernels read it: contiguous fp32.
inline torch::Tensor as_floats(const torch::Tensor& x) {
    return x.scalar_type() == torch::kFloat ? x.contiguous() : x.to(torch::kFloat).contiguous();
}

/// The numbers of a contiguous fp32 tensor, or null if it is undefined.
inline float* numbers_of(const torch::Tensor& x) {
    return x.defined() ? x.data_ptr<float>() : nullptr;
}

/// A view of a contiguous fp32 matrix.
inline Matrix matrix_of(const torch::Tensor& x) {
    return {numbers_of(x), extent(x, 0), extent(x, 1), extent(x, 1)};
}

/// Gives each thread its first item and its count of items, which is at least about `grain`.
template <class Work> void share_out(std::size_t count, std::size_t grain, const Work& work) {
    const std::size_t shares = count < 2 * grain ? 1 : std::min(free_threads(), count / grain);
    if (shares == 1) return work(0, count);
    in_parallel(shares, [&](std::size_t share) {
        const std::size_t first = count * share / shares;
        work(first, (count * (share + 1) / shares) - first);
    });
}

/// `multiply` on all free threads.
template <class Right>
void multiply_shared(const Matrix& left, const Right& right, const Product& product) {
    constexpr std::size_t rows_worth_a_thread = 48;
    share_out(left.rows, rows_worth_a_thread, [&](std::size_t first, std::size_t rows) {
        multiply(left.some_rows(first, rows), right, product.from(first, 0));
    });
}

/// For ATen's operations on whole sequences: the place of each row in a padded array, where a
/// sequence and a step lie so many places apart.
torch::Tensor padded_places(std::span<const std::int64_t> lengths, std::int64_t sequence_stride,
                            std::int64_t step_stride, bool reverse, torch::Device device);

} // namespace rostrum::generators
